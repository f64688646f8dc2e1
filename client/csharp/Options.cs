using System;
using System.Linq;

namespace Agro
{
/// <summary>A part of the world: some instances, a rectangle, or that rectangle of those instances.</summary>
public sealed class Area
{
    public ulong[] Instances { get; set; }

    /// <summary>The least x and y, and then the greatest.</summary>
    public double[] Rectangle { get; set; }

    internal unsafe Native.Area* Lend(Loan loan)
    {
        var raw = (Native.Area*)loan.Pin(new long[(sizeof(Native.Area) + 7) / 8]);
        raw->size = (UIntPtr)sizeof(Native.Area);
        if (Instances != null)
        {
            Values.Whole("the number of instances", Instances.Length, 1, Native.AreaInstancesMax);
            raw->instances = (ulong*)loan.Pin(Instances);
            raw->instance_count = (UIntPtr)Instances.Length;
        }
        if (Rectangle != null)
        {
            if (Rectangle.Length != 4)
                throw new ArgumentException("a rectangle is { minX, minY, maxX, maxY }", nameof(Rectangle));
            raw->min_x = Edge(0);
            raw->min_y = Edge(1);
            raw->max_x = Edge(2);
            raw->max_y = Edge(3);
            raw->has_rectangle = 1;
        }
        return raw;
    }

    private int Edge(int index)
    {
        return (int)Values.Number(nameof(Rectangle), Rectangle[index], 100, -Native.PositionMax, Native.PositionMax);
    }
}

/// <summary>What launching and connecting share. Times are seconds.</summary>
public abstract class Options
{
    public string Name { get; set; }
    public bool Mirror { get; set; }
    public EventKind[] Events { get; set; }
    public EventKind[] Also { get; set; }
    public Area Area { get; set; }
    public double Lease { get; set; }
    public double Timeout { get; set; } = 30;

    internal EventKind[] Kinds => (Events ?? new EventKind[0]).Concat(Also ?? new EventKind[0]).ToArray();

    internal virtual unsafe void Fill(Native.Config* config, Loan loan)
    {
        config->events = Events == null ? Native.UsualEvents : 0;
        foreach (EventKind kind in Kinds.Where(kind => kind != EventKind.Ack))
        {
            if (kind == EventKind.None || kind >= EventKind.Connected || !Enum.IsDefined(typeof(EventKind), kind))
                throw new ArgumentOutOfRangeException(nameof(Events), kind, "this is no kind of event to ask for");
            config->events |= 1UL << (int)kind;
        }
        config->name = loan.Text(nameof(Name), Name);
        config->mirror = Convert.ToByte(Mirror);
        config->area = Area == null ? null : Area.Lend(loan);
        config->lease_us = Values.Number(nameof(Lease), Lease, 1000000, 0, Native.DurationMaxUs);
    }
}

public sealed class LaunchOptions : Options
{
    public int Workers { get; set; }
    public string Data { get; set; }
    public bool Stepped { get; set; }

    internal override unsafe void Fill(Native.Config* config, Loan loan)
    {
        base.Fill(config, loan);
        config->workers = (uint)Values.Whole(nameof(Workers), Workers, 0, int.MaxValue);
        config->data = loan.Text(nameof(Data), Data);
        config->stepped = Convert.ToByte(Stepped);
    }
}

public sealed class ConnectOptions : Options
{
    public string Address { get; set; }
    public string Dir { get; set; }
    public string KeyFile { get; set; }
    public string ServerKeyFile { get; set; }
    public string SecretKey { get; set; }
    public string ServerKey { get; set; }
    public double Wait { get; set; } = 5;

    internal override unsafe void Fill(Native.Config* config, Loan loan)
    {
        base.Fill(config, loan);
        config->address = loan.Text(nameof(Address), Address);
        config->dir = loan.Text(nameof(Dir), Dir);
        config->key_file = loan.Text(nameof(KeyFile), KeyFile);
        config->server_key_file = loan.Text(nameof(ServerKeyFile), ServerKeyFile);
        config->secret_key = loan.Text(nameof(SecretKey), SecretKey);
        config->server_key = loan.Text(nameof(ServerKey), ServerKey);
        config->wait_ms = Values.Milliseconds(nameof(Wait), Wait);
    }
}
}
