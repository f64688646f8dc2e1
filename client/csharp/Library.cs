using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Agro
{
/// <summary>Finds and loads libagro, and waits for it.</summary>
internal static class Library
{
    public const string Soname = "libagro.so.1";
    private const int ResolveNow = 2;
    private const int PathBytesMax = 4096;
    private const short Readable = 1;

    [StructLayout(LayoutKind.Sequential)]
    private struct PollFd
    {
        public int Fd;
        public short Events, Happened;
    }

    [DllImport("libc.so.6")]
    private static extern int poll(ref PollFd one, UIntPtr count, int timeoutMs);

    [DllImport("libc.so.6")]
    private static extern IntPtr realpath(byte[] path, [Out] byte[] resolved);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlopen(byte[] path, int flags);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlsym(IntPtr library, byte[] name);

    /// <summary>The one installed with the `agro` on PATH comes first, since the loader does not look under a home
    /// folder. Once it is loaded, its soname finds it. Mono looks for it as it compiles a method that calls it, so
    /// this must run before any such method does.</summary>
    public static void Load()
    {
        string[] folders = (Environment.GetEnvironmentVariable("PATH") ?? "").Split(':');
        string bin =
            folders.Select(folder => RealFolderOf(Path.Combine(folder, "agro"))).FirstOrDefault(one => one != null);
        IntPtr library = bin == null ? IntPtr.Zero : Open(Path.Combine(bin, "../lib", Soname));
        if (library == IntPtr.Zero)
            library = Open(Soname);
        if (library == IntPtr.Zero)
            throw new AgroException($"libagro is not installed: {Soname} cannot be loaded", Status.System);
        string missing = Native.Functions.FirstOrDefault(name => dlsym(library, Values.Text("", name)) == IntPtr.Zero);
        if (missing != null)
            throw new AgroException($"libagro is older than this package: it has no {missing}", Status.System);
    }

    /// <summary>Where a file is once all links have been followed, or null if there is no such file.</summary>
    private static string RealFolderOf(string file)
    {
        var real = new byte[PathBytesMax];
        if (!File.Exists(file) || realpath(Values.Text("PATH", file), real) == IntPtr.Zero)
            return null;
        return Path.GetDirectoryName(Encoding.UTF8.GetString(real, 0, Array.IndexOf(real, (byte)0)));
    }

    private static IntPtr Open(string path) => dlopen(Values.Text("PATH", path), ResolveNow);

    /// <summary>A signal ends the wait early.</summary>
    public static void WaitUntilReadable(int fd, int timeoutMs)
    {
        var one = new PollFd { Fd = fd, Events = Readable, Happened = 0 };
        poll(ref one, (UIntPtr)1, timeoutMs);
    }
}
}
