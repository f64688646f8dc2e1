using System;
using System.Collections;
using System.Collections.Generic;

namespace Agro
{
/// <summary>The library's copy of each entity. Each look-up gives a value that does not change later.</summary>
public sealed class Mirror : IReadOnlyCollection<Mirrored>
{
    private readonly Link link;

    internal Mirror(Link link)
    {
        this.link = link;
    }

    public int Count => (int)Native.agro_mirror_count(link.Handle);

    /// <summary>Whether it waits for no dump.</summary>
    public bool IsCurrent => Native.agro_mirror_is_current(link.Handle) != 0;

    public Mirrored this[ulong id] => Find(id) ?? Missing(id);

    public unsafe Mirrored? Find(ulong id)
    {
        Native.Mirrored* raw = Native.agro_mirror_find(link.Handle, id);
        return raw == null ? (Mirrored?)null : new Mirrored(raw, link.World);
    }

    /// <summary>Goes through a copy, in no fixed order.</summary>
    public unsafe IEnumerator<Mirrored> GetEnumerator()
    {
        var all = new List<Mirrored>(Count);
        for (int i = 0, count = Count; i < count; i++)
            all.Add(new Mirrored(Native.agro_mirror_at(link.Handle, (UIntPtr)i), link.World));
        return all.GetEnumerator();
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private static Mirrored Missing(ulong id)
    {
        throw new KeyNotFoundException($"the mirror has no entity {id}");
    }
}
}
