using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Agro
{
/// <summary>A world as a game sees it. Each frame: add commands, Send, and Poll. One thread at a time may use it.
/// Tasks finish inside Poll or Wait, on that thread.</summary>
public sealed partial class World : IDisposable
{
    private readonly Link link;
    private readonly Mirror mirror;
    private List<Event> polled = new List<Event>();

    private World(Link link)
    {
        this.link = link;
        mirror = new Mirror(link);
    }

    /// <summary>Starts a private cluster, which ends with the world or this process.</summary>
    public static World Launch(string worldFile = "", LaunchOptions options = null)
    {
        if (worldFile == null)
            throw new ArgumentNullException(nameof(worldFile));
        Library.Load();
        return new World(new Link(options ?? new LaunchOptions(), worldFile));
    }

    /// <summary>Connects to a running cluster, at an address or by its run folder.</summary>
    public static World Connect(ConnectOptions options = null)
    {
        Library.Load();
        return new World(new Link(options ?? new ConnectOptions(), null));
    }

    /// <summary>Also ends a launched cluster. Batches not yet acknowledged may or may not apply.</summary>
    public void Dispose() => link.Close();

    /// <summary>The commands that have not been sent, which is also the row that the next will have.</summary>
    public int BatchSize => (int)Native.agro_batch_size(link.Handle);
    public int Unacknowledged => (int)Native.agro_unacknowledged(link.Handle);
    public unsafe bool Connected => link.World->connected != 0;

    /// <summary>Whether, as the connection was made, this name had a lease that had not run out.</summary>
    public unsafe bool LeaseKept => link.World->lease_kept != 0;
    public unsafe double TickSeconds => link.World->tick_us / 1e6;

    /// <summary>Of the first tick whose events have not been received.</summary>
    public unsafe double Time => link.World->next_tick * (double)link.World->tick_us / 1e6;
    public unsafe string[] Templates => Values.Decoded(link.World->templates, link.World->template_count);
    public unsafe string[] Factions => Values.Decoded(link.World->factions, link.World->faction_count);
    public unsafe string[] Abilities => Values.Decoded(link.World->abilities, link.World->ability_count);

    public Mirror Mirror
    {
        get {
            if (!link.HasMirror)
                throw new InvalidOperationException("there is no mirror: open the world with Mirror = true");
            return mirror;
        }
    }

    /// <summary>Sends the commands so far as one batch, and returns its number without waiting.</summary>
    public unsafe ulong Send()
    {
        ulong number;
        link.Check(Native.agro_send(link.Handle, &number));
        return number;
    }

    /// <summary>Drops the commands that have not been sent.</summary>
    public void Discard() => Native.agro_discard(link.Handle);

    /// <summary>What has happened since the last call, without waiting. The list is used again by the next.</summary>
    public IReadOnlyList<Event> Poll()
    {
        link.Receive(false);
        if (link.Failure != null && link.Unread.Count == 0)
            throw link.Failure;
        List<Event> spare = polled;
        spare.Clear();
        polled = link.Unread;
        link.Unread = spare;
        return polled;
    }

    /// <summary>Blocks until one of this world's tasks is over. Events wait for the next Poll.</summary>
    public T Wait<T>(Task<T> task)
    {
        Wait((Task)task);
        return task.Result;
    }

    public void Wait(Task task)
    {
        if (task.AsyncState != link)
            throw new ArgumentException("this world did not return that task", nameof(task));
        while (!task.IsCompleted)
            link.Receive(true);
        task.GetAwaiter().GetResult();
    }

    /// <summary>Sends, and finishes once the batch has applied. On a stepped cluster that takes another client's
    /// step.</summary>
    public Task<Ack> FlushAsync() => TaskOf(link.Step(0), reply => reply.Ack);

    /// <summary>On a stepped cluster: sends, and finishes once the ticks have run and the mirror is current.</summary>
    public Task<Ack> StepAsync(long ticks = 1)
    {
        return TaskOf(link.Step((ulong)Values.Whole(nameof(ticks), ticks, 1, uint.MaxValue)), reply => reply.Ack);
    }

    public Ack Flush() => Wait(FlushAsync());

    public Ack Step(long ticks = 1) => Wait(StepAsync(ticks));

    /// <summary>Those entities, or one instance, or all; by rising id. Unknown ids are left out.</summary>
    public unsafe Task<Entity[]> DumpAsync(ulong[] ids = null, ulong? instance = null)
    {
        ulong tag;
        if (ids != null && instance != null)
            throw new ArgumentException("a dump takes ids or an instance, not both");
        if (ids != null)
        {
            var count = (UIntPtr)Values.Whole("the number of ids", ids.Length, 1, Native.DumpIdsMax);
            fixed(ulong* first = ids) link.Check(Native.agro_dump(link.Handle, first, count, &tag));
        }
        else if (instance != null)
            link.Check(Native.agro_dump_instance(link.Handle, instance.Value, &tag));
        else
            link.Check(Native.agro_dump_all(link.Handle, &tag));
        return AnswerTo(tag, reply => reply.Entities.OrderBy(entity => entity.Id).ToArray());
    }

    public Entity[] Dump(ulong[] ids = null, ulong? instance = null) => Wait(DumpAsync(ids, instance));

    public unsafe Task<ulong> HashAsync()
    {
        ulong tag;
        link.Check(Native.agro_hash(link.Handle, &tag));
        return AnswerTo(tag, reply => reply.Hash);
    }

    /// <summary>As `agro reload`. Gives what the cluster says it did.</summary>
    public unsafe Task<string> ReloadAsync(bool spawns = false, bool dryRun = false)
    {
        ulong tag;
        if (spawns)
            link.Check(Native.agro_reload_spawns(link.Handle, Convert.ToByte(dryRun), &tag));
        else if (dryRun)
            throw new ArgumentException("dryRun needs spawns", nameof(dryRun));
        else
            link.Check(Native.agro_reload(link.Handle, &tag));
        return AnswerTo(tag, reply => reply.Detail);
    }

    /// <summary>Finishes once events are those of this area; null is the whole world.</summary>
    public unsafe Task WatchAsync(Area area)
    {
        ulong tag;
        using (var loan = new Loan())
        {
            link.Check(Native.agro_watch(link.Handle, area == null ? null : area.Lend(loan), &tag));
        }
        return AnswerTo(tag, reply => true);
    }

    private Task<T> AnswerTo<T>(ulong tag, Func<Reply, T> result)
    {
        return TaskOf(link.Expect(new Reply { Tag = tag }), result);
    }

    private Task<T> TaskOf<T>(Reply reply, Func<Reply, T> result)
    {
        var source = new TaskCompletionSource<T>(link);
        reply.Settle = () =>
        {
            if (reply.Error == null)
                source.SetResult(result(reply));
            else
                source.SetException(reply.Error);
        };
        return source.Task;
    }
}
}
