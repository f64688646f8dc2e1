using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Agro
{
/// <summary>Pins arrays for the length of a call, for structs that point to others.</summary>
internal sealed unsafe class Loan : IDisposable
{
    private readonly List<GCHandle> pins = new List<GCHandle>();

    public void* Pin(Array array)
    {
        GCHandle pin = GCHandle.Alloc(array, GCHandleType.Pinned);
        pins.Add(pin);
        return (void*)pin.AddrOfPinnedObject();
    }

    public byte* Text(string name, string value) => value == null ? null : (byte*)Pin(Values.Text(name, value));

    public void Dispose()
    {
        foreach (GCHandle pin in pins)
            pin.Free();
    }
}
}
