using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace Agro
{
/// <summary>To a batch, a question or an order that somebody waits for.</summary>
internal sealed class Reply
{
    public ulong Number; // of a batch
    public ulong Tag;    // of the others
    public ulong Ticks;  // of a step, which runs from its acknowledgement's tick
    public Ack Ack;
    public readonly List<Entity> Entities = new List<Entity>();
    public string Detail = "";
    public ulong Hash;
    public bool Done;
    public Exception Error;
    public Action Settle;
}

/// <summary>One agro_client_t: calls into it, and sorts what comes back into events and replies.</summary>
internal sealed unsafe class Link
{
    private const int UnreadEventsMax = 1000000;
    private const int MessagesAtOnce = 256; // so that a busy cluster cannot hold up a frame

    private readonly List<Reply> replies = new List<Reply>();
    private readonly Stopwatch silence = new Stopwatch();
    private readonly int timeoutMs;
    private readonly bool wantsAcks;
    private readonly bool stepsAlone;
    private IntPtr handle;
    private bool wasGreeted;

    public readonly bool HasMirror;
    public List<Event> Unread = new List<Event>();
    public AgroException Failure;

    public Link(Options options, string worldFile)
    {
        timeoutMs = Values.Milliseconds(nameof(options.Timeout), options.Timeout);
        wantsAcks = options.Kinds.Contains(EventKind.Ack);
        HasMirror = options.Mirror;
        using (var loan = new Loan())
        {
            Native.Config config;
            Native.Error error;
            Native.agro_config_init(&config, (UIntPtr)sizeof(Native.Config));
            options.Fill(&config, loan);
            config.launch = loan.Text(nameof(worldFile), worldFile);
            stepsAlone = worldFile != null && config.stepped != 0;
            handle = Native.agro_open(&config, &error);
            if (handle == IntPtr.Zero)
                throw ExceptionOf(&error);
        }
        wasGreeted = World->connected != 0;
    }

    public IntPtr Handle
    {
        get {
            if (handle == IntPtr.Zero)
                throw new ObjectDisposedException(nameof(Agro.World));
            return handle;
        }
    }

    public Native.World* World => Native.agro_world(Handle);

    private int PatienceMs => timeoutMs < 0 ? -1 : (int)Math.Max(0, timeoutMs - silence.ElapsedMilliseconds);

    public void Close()
    {
        Native.agro_close(handle);
        handle = IntPtr.Zero;
        FailReplies(new ObjectDisposedException(nameof(Agro.World)));
    }

    /// <summary>Every argument has been checked by now, so a command goes in whole or not at all.</summary>
    public void Add(Op op, long id, long other, long amount, long x, long y)
    {
        Native.agro_command(Handle, op, unchecked((ulong)id), unchecked((ulong)other), amount, (int)x, (int)y);
    }

    public void With(Option option, long? value)
    {
        if (value != null)
            Native.agro_with(Handle, option, value.Value);
    }

    public void With(Option option, byte[] name)
    {
        if (name == null)
            return;
        fixed(byte* text = name) Native.agro_with_name(Handle, option, text);
    }

    public void Check(Status status)
    {
        if (status != Status.Ok)
            throw ExceptionOf(Native.agro_last_error(Handle));
    }

    /// <summary>With 0 ticks, a plain batch.</summary>
    public Reply Step(ulong ticks)
    {
        IntPtr client = Handle;
        if (ticks == 0 && stepsAlone)
            throw new InvalidOperationException(
                "Flush would wait for ever, since this world runs only when you step it: use Step");
        ulong number;
        Check(Native.agro_step_by(client, ticks, &number));
        return Expect(new Reply { Number = number, Ticks = ticks });
    }

    public Reply Expect(Reply reply)
    {
        if (replies.Count == 0)
            silence.Restart();
        replies.Add(reply);
        return reply;
    }

    /// <summary>Reads what has come, and settles replies. It waits outside agro_poll, since the mirror can become
    /// current without a message.</summary>
    public void Receive(bool wait)
    {
        if (wait)
            Library.WaitUntilReadable(Native.agro_fd(Handle), PatienceMs);
        for (int count = 0; count < MessagesAtOnce; count++)
        {
            Native.Message* message = Native.agro_poll(Handle, 0);
            if (message->type == MessageType.None)
                break;
            if (message->type == MessageType.Failed)
            {
                FailReplies(Failure = ExceptionOf(message->error));
                return;
            }
            if (message->type != MessageType.Disconnected)
                silence.Restart();
            if (Unread.Count >= UnreadEventsMax)
            {
                Unread.Clear();
                Unread.Add(new Event(EventKind.Gap, $"{UnreadEventsMax} events were not read, and have been dropped"));
            }
            Read(message);
        }
        if (replies.Count > 0 && PatienceMs == 0)
            FailReplies(new TimeoutException(WhySilent()));
        SettleReplies();
    }

    private string WhySilent()
    {
        double seconds = timeoutMs / 1000.0;
        if (World->connected != 0 && World->stepped != 0 && replies.All(one => one.Number != 0 && one.Ticks == 0))
            return $"no client has stepped the cluster for {seconds} s, and a batch applies only in a step: use Step";
        return $"the cluster has said nothing for {seconds} s";
    }

    private static AgroException ExceptionOf(Native.Error* error)
    {
        return new AgroException(Values.Decoded(error->message), error->code);
    }

    private void FailReplies(Exception cause)
    {
        foreach (Reply reply in replies)
            reply.Error = cause;
        SettleReplies();
    }

    /// <summary>One at a time, since whoever awaits a reply runs here and may use the world.</summary>
    private void SettleReplies()
    {
        for (int i = 0; i < replies.Count; i++)
        {
            Reply reply = replies[i];
            if (reply.Error == null && !(reply.Done && (reply.Ticks == 0 || HasStepped(reply))))
                continue;
            replies.RemoveAt(i);
            reply.Settle();
            i = -1;
        }
    }

    private bool HasStepped(Reply step)
    {
        ulong until = (ulong)step.Ack.Tick + step.Ticks;
        return World->next_tick >= until && (!HasMirror || Native.agro_mirror_is_current(Handle) != 0);
    }

    private void Read(Native.Message* message)
    {
        switch (message->type)
        {
        case MessageType.Tick:
            double time = message->tick * (double)World->tick_us / 1e6;
            for (int i = 0; i < (int)message->event_count; i++)
                Unread.Add(new Event(message->events[i], time, handle));
            break;
        case MessageType.Ack:
            ReadAck(new Ack(message->ack, World));
            break;
        case MessageType.Answer:
            ReadAnswer(message->answer);
            break;
        case MessageType.Mirror:
            for (int i = 0; i < (int)message->change_count; i++)
                Unread.Add(new Event(message->changes[i]));
            break;
        case MessageType.Connected:
            if (!wasGreeted)
                Unread.Add(new Event(EventKind.Connected));
            wasGreeted = false;
            break;
        case MessageType.Disconnected:
            Unread.Add(new Event(EventKind.Disconnected, Values.Decoded(message->error->message)));
            break;
        case MessageType.Gap:
            Unread.Add(new Event(EventKind.Gap, $"events are missing from tick {message->tick}"));
            break;
        case MessageType.NewWorld:
            Unread.Add(new Event(EventKind.NewWorld));
            foreach (Reply reply in replies.Where(reply => reply.Ticks != 0))
                reply.Error = new LostException("the cluster lost its world", false);
            break;
        }
    }

    private void ReadAck(Ack ack)
    {
        Exception error = null;
        if (ack.Lost || ack.Unknown)
            error = new LostException(ack.Detail == "" ? "the batch may not have applied" : ack.Detail, !ack.Lost);
        else if (ack.Refused != Reason.None)
            error = new RefusedException(ack.Refused, ack.Detail);
        Reply reply = replies.Find(one => one.Number == ack.Number);
        if (reply != null)
        {
            reply.Ack = ack;
            reply.Error = error;
            reply.Done = true;
        }
        if (wantsAcks || (error != null && reply == null))
            Unread.Add(new Event(EventKind.Ack, ack));
    }

    private void ReadAnswer(Native.Answer* answer)
    {
        ulong tag = answer->tag;
        Reply reply = replies.Find(one => one.Tag == tag);
        if (reply == null)
            return;
        if (answer->first != 0)
        {
            reply.Entities.Clear();
            reply.Detail = "";
        }
        for (int i = 0; i < (int)answer->entity_count; i++)
            reply.Entities.Add(new Entity(answer->entities[i], World));
        reply.Detail += Values.Decoded(answer->detail);
        reply.Hash = answer->hash;
        reply.Done = answer->last != 0;
        if (answer->refused != Reason.None)
            reply.Error = new RefusedException(answer->refused, reply.Detail);
    }
}
}
