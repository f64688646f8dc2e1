namespace Agro
{
/// <summary>An event of the world, or a notice from the library. A field that its kind lacks is 0 or null.</summary>
public partial struct Event
{
    private readonly Native.Event raw;
    private readonly object attached;

    public EventKind Kind => (EventKind)raw.kind;

    /// <summary>Of its tick, in seconds; 0 for a notice.</summary>
    public double Time { get; }

    public string Detail => Kind == EventKind.Disconnected || Kind == EventKind.Gap ? (string)attached : null;
    public Ack Ack => attached as Ack;
    public ChangeKind Change => Kind == EventKind.Mirror ? (ChangeKind)raw.value : default(ChangeKind);

    internal unsafe Event(Native.Event raw, double time, System.IntPtr client) : this()
    {
        this.raw = raw;
        Time = time;
        if (AbilityNumber >= 0)
            attached = Values.Decoded(Native.agro_ability_name(client, (ulong)AbilityNumber));
    }

    internal Event(EventKind notice, object attached = null) : this()
    {
        raw.kind = (ushort)notice;
        this.attached = attached;
    }

    internal Event(Native.Change change) : this(EventKind.Mirror)
    {
        raw.id = change.id;
        raw.value = (long)change.kind;
    }
}
}
