using System;
using System.Linq;
using System.Text;

namespace Agro
{
/// <summary>An entity's id, or IdOrAll.All.</summary>
public struct IdOrAll
{
    private ulong id;
    private bool isAll;

    public static IdOrAll All => new IdOrAll { isAll = true };

    public static implicit operator IdOrAll(ulong id) => new IdOrAll { id = id };

    internal long Checked(string name) => isAll ? 0 : Values.Key(name, id, 1);
}

/// <summary>Between C#'s values and libagro's. Each check names the argument that it turns down.</summary>
internal static unsafe class Values
{
    public static long Key(string name, ulong value, ulong least)
    {
        if (value < least)
            throw new ArgumentOutOfRangeException(name, value, $"{name} must be at least {least}");
        return unchecked((long)value);
    }

    public static long Whole(string name, long value, long least, long most)
    {
        if (value < least || value > most)
            throw new ArgumentOutOfRangeException(name, value, $"{name} must be from {least} to {most}");
        return value;
    }

    /// <summary>In steps of 1/scale, to the nearest. The limits are in those steps.</summary>
    public static long Number(string name, double value, long scale, long least, long most)
    {
        double steps = value * scale;
        if (double.IsNaN(steps) || steps < least || steps > most)
            throw new ArgumentOutOfRangeException(name, value,
                                                  $"{name} must be from {least / scale} to {most / scale}");
        long whole = (long)Math.Floor(steps);
        return steps - whole >= 0.5 ? whole + 1 : whole;
    }

    /// <summary>Infinity is no limit, which is -1.</summary>
    public static int Milliseconds(string name, double seconds)
    {
        return double.IsPositiveInfinity(seconds) ? -1 : (int)Number(name, seconds, 1000, 0, 2000000000);
    }

    public static long Choice(string name, int value, int count) => Whole(name, value, 0, count - 1);

    /// <summary>A scope is plain, or is that of the one option that is given.</summary>
    public static long Scope(Scope? scope, params Tuple<bool, Scope>[] options)
    {
        var given = options.Where(option => option.Item1).Select(option => option.Item2).ToList();
        if (given.Count == 1 && (scope ?? given[0]) == given[0])
            return (long)given[0];
        bool isPlain = scope != null && Enum.IsDefined(typeof(Scope), scope) && options.All(one => one.Item2 != scope);
        if (given.Count == 0 && isPlain)
            return (long)scope;
        throw new ArgumentException("give just one scope, and with it the instance or client that it needs", "scope");
    }

    /// <summary>UTF-8 with a terminator.</summary>
    public static byte[] Text(string name, string value)
    {
        if (value == null)
            throw new ArgumentNullException(name);
        if (value.IndexOf('\0') >= 0)
            throw new ArgumentException($"{name} must not hold a NUL", name);
        return Encoding.UTF8.GetBytes(value + "\0");
    }

    public static string Decoded(byte* text)
    {
        int length = 0;
        while (text != null && text[length] != 0)
            length++;
        return length == 0 ? "" : Encoding.UTF8.GetString(text, length);
    }

    public static string[] Decoded(byte** texts, UIntPtr count)
    {
        var all = new string[(int)count];
        for (int i = 0; i < all.Length; i++)
            all[i] = Decoded(texts[i]);
        return all;
    }

    public static double Distance(ulong hundredths)
    {
        return hundredths == ulong.MaxValue ? double.PositiveInfinity : hundredths / 100.0;
    }
}
}
