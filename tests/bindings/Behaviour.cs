using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Agro;

/// <summary>The C# library against real clusters. Each public method is a test.</summary>
static class Behaviour
{
    const ulong Big = ulong.MaxValue;

    /// <summary>Ends by a kill. Clients wait for it to be ready.</summary>
    sealed class Cluster : IDisposable
    {
        readonly Process process;

        public Cluster(string options = "")
        {
            string arguments = $"run world.ini --stepped --workers 1 {options}";
            process = Process.Start(new ProcessStartInfo("agro", arguments) { UseShellExecute = false });
        }

        public void Dispose()
        {
            process.Kill();
            process.WaitForExit();
        }
    }

    static void Main()
    {
        foreach (MethodInfo test in typeof(Behaviour).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED: {test.Name}: {failure.InnerException}");
                Environment.ExitCode = 1;
            }
        }
    }

    static void Equal<T>(IEnumerable<T> seen, params T[] expected)
    {
        if (!seen.SequenceEqual(expected))
            throw new Exception($"[{string.Join(", ", seen)}] should be [{string.Join(", ", expected)}]");
    }

    static void True(bool condition) => Equal(new[] { condition }, true);

    static T Throws<T>(Action action, string text = "")
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T error) when (error.Message.Contains(text))
        {
            return error;
        }
        throw new Exception($"no {typeof(T).Name} about '{text}'");
    }

    static World Launch(LaunchOptions options)
    {
        options.Workers = 1;
        options.Stepped = true;
        return World.Launch("world.ini", options);
    }

    static void Fight(World world, string template = "ogre")
    {
        world.Spawn(1, template, 0, 0);
        world.Spawn(Big, "player", 2, 0);
        world.Damage(Big, 1, 50);
    }

    static void PollUntil(World world, EventKind kind)
    {
        for (var clock = Stopwatch.StartNew(); world.Poll().All(one => one.Kind != kind); Thread.Sleep(5))
            True(clock.Elapsed.TotalSeconds < 60);
    }

    public static void ABadArgumentIsNamedAndAddsNothing()
    {
        using (World world = Launch(new LaunchOptions()))
        {
            Throws<ArgumentOutOfRangeException>(() => world.Move(1, double.NaN, 0), "x must");
            Throws<ArgumentOutOfRangeException>(() => world.Move(1, 0, double.NegativeInfinity), "y must");
            Throws<ArgumentOutOfRangeException>(() => world.Move(1, 0, 0, z: 10000000.01), "z must");
            Throws<ArgumentOutOfRangeException>(() => world.Despawn(0), "id must");
            Throws<ArgumentOutOfRangeException>(() => world.Damage(1, 2, -1), "amount must");
            Throws<ArgumentOutOfRangeException>(() => world.Damage(1, 2, 3, kind: (DamageKind)9), "kind must");
            Throws<ArgumentOutOfRangeException>(() => world.Taunt(1, 2, -1), "seconds must");
            Throws<ArgumentOutOfRangeException>(() => world.ScaleThreat(0, 1, 2), "source must");
            Throws<ArgumentOutOfRangeException>(() => world.Step(0), "ticks must");
            Throws<ArgumentOutOfRangeException>(() => world.Dump(new ulong[0]), "number of ids");
            Throws<ArgumentOutOfRangeException>(() => world.WatchAsync(new Area { Instances = new ulong[0] }));
            Throws<ArgumentNullException>(() => world.Spawn(1, null, 0, 0), "template");
            Throws<ArgumentException>(() => world.Spawn(1, "ogre", 0, 0, route: "a\0b"), "route must");
            Throws<ArgumentException>(() => world.Clear(), "scope");
            Throws<ArgumentException>(() => world.Clear(Scope.Instance), "scope");
            Throws<ArgumentException>(() => world.Clear(Scope.All, instance: 1), "scope");
            Throws<ArgumentException>(() => world.Clear(instance: 1, client: "a"), "scope");
            Throws<ArgumentException>(() => world.Wait(Task.Delay(1)), "task");
            True(world.BatchSize == 0);
            Fight(world);
            Throws<InvalidOperationException>(() => world.Flush(), "use Step");
            True(world.BatchSize == 3);
            Equal(world.Step().Refusals);
        }
    }

    public static void ARefusedCommandIsNamedByItsRow()
    {
        using (World world = Launch(new LaunchOptions { Also = new[] { EventKind.Ack } }))
        {
            world.Despawn(5);
            world.Discard();
            Fight(world);
            world.Despawn(77);
            Ack ack = world.Step();
            Equal(ack.Refusals.Select(refusal => $"{refusal.Row} {refusal.Reason}"), "3 UnknownId");
            IReadOnlyList<Event> events = world.Poll();
            Event refused = events.Single(one => one.Kind == EventKind.Refused);
            True(refused.Command == Op.Despawn && refused.Batch == ack.Number && refused.Row == 3);
            True(refused.Target == 0 && events.Last().Ack == ack);
        }
    }

    public static void TheMirrorFollowsAFightFrameByFrame()
    {
        using (World world = Launch(new LaunchOptions { Mirror = true }))
        {
            Fight(world, "lich");
            var events = new List<Event>();
            world.StepAsync(4);
            for (Task step = world.StepAsync(6); !step.IsCompleted; Thread.Sleep(1))
                events.AddRange(world.Poll());
            Mirrored lich = world.Mirror[1];
            True(world.Time == 0.5 && world.Mirror.Find(2) == null && world.Mirror[Big].X == 2);
            True(lich.Template == "lich" && lich.State == State.Combat && lich.Target == Big && lich.Hp == 8950);
            Equal(world.Mirror.Select(one => one.Id).OrderBy(id => id), 1UL, Big);
            Equal(events.Where(one => one.Kind == EventKind.Mirror).Select(one => one.Id), 1UL, Big);
            Equal(events.Where(one => one.Kind == EventKind.Cast).Select(one => one.Ability), "bolt");
            True(world.Abilities.Contains("bolt") && world.Templates.Contains("lich"));
            True(world.Factions.Contains(lich.Faction));
        }
    }

    public static void OnlyTheChosenEventsOfTheChosenAreaCome()
    {
        var instance = new Area { Instances = new[] { Big } };
        using (World world = Launch(new LaunchOptions { Events = new[] { EventKind.Spawned }, Area = instance }))
        {
            foreach (ulong first in new ulong[] { 10, 20 })
            {
                world.Spawn(first, "ogre", 0, 0, instance: Big);
                world.Spawn(first + 1, "ogre", -1.25, 0);
                world.Kill(first);
                world.Step();
                Equal(world.Poll().Select(one => one.Id), first == 10 ? 10UL : 21UL);
                world.Wait(
                    world.WatchAsync(first == 10 ? new Area { Rectangle = new[] { -1.5, -1, -1.25, 1 } } : null));
            }
            Equal(world.Dump(instance: Big).Select(one => one.Id), 10UL, 20UL);
            Equal(world.Dump(new ulong[] { 21, 99, 10 }).Select(one => one.Id), 10UL, 21UL);
        }
    }

    public static void OrdersAndHashesAreAnswered()
    {
        using (World world = Launch(new LaunchOptions()))
        {
            ulong empty = world.Wait(world.HashAsync());
            Fight(world);
            world.Step();
            True(world.Wait(world.HashAsync()) != empty);
            True(world.Wait(world.ReloadAsync(spawns: true, dryRun: true)) != null);
        }
    }

    public static void ADisposedWorldThrows()
    {
        World world = Launch(new LaunchOptions { Mirror = true });
        Task step = world.StepAsync();
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Wait(step));
        Throws<ObjectDisposedException>(() => world.Despawn(1));
        Throws<ObjectDisposedException>(() => world.Send());
        Throws<ObjectDisposedException>(() => world.Poll());
        Throws<ObjectDisposedException>(() => world.Mirror.Find(1));
    }

    public static void FailuresNameTheirCause()
    {
        Throws<AgroException>(() => World.Launch("missing.ini"), "missing.ini");
        Throws<ArgumentException>(() => Launch(new LaunchOptions { Also = new[] { EventKind.Gap } }), "kind of event");
        var absent = Throws<AgroException>(() => World.Connect(new ConnectOptions { Wait = 0.01 }));
        True(absent.Status == Status.NotConnected);
        using (World world = World.Launch("", new LaunchOptions { Workers = 1 }))
        {
            Throws<InvalidOperationException>(() => world.Mirror.Find(1), "Mirror = true");
            True(Throws<RefusedException>(() => world.Step()).Reason == Reason.NotStepped);
            True(world.Flush().Refused == Reason.None);
        }
    }

    public static void ARestartWithDataLosesNothingAndOneWithoutIsANewWorld()
    {
        World world;
        using (new Cluster("--data csharp-data"))
        {
            world = World.Connect(new ConnectOptions { Wait = 60, Mirror = true });
            Fight(world, "lich");
            world.Step();
        }
        PollUntil(world, EventKind.Disconnected);
        world.Damage(Big, 1, 7);
        world.Send();
        using (new Cluster("--data csharp-data"))
        {
            world.Step();
            True(world.Mirror[1].Hp == 8943 && world.Poll().All(one => one.Kind != EventKind.NewWorld));
        }
        using (new Cluster())
        {
            Throws<LostException>(() => world.Step());
            world.Step();
            True(world.Poll().Any(one => one.Kind == EventKind.NewWorld));
            True(world.Mirror.Count == 0 && world.Time == 0.05);
        }
        world.Dispose();
    }

    public static void EachStepRunsItsOwnTicksWhoeverElseHasStepped()
    {
        using (new Cluster())
        {
            World world = World.Connect(new ConnectOptions { Wait = 60 });
            World other = World.Connect();
            World idle = World.Connect(new ConnectOptions { Timeout = 0.05 });
            Throws<TimeoutException>(() => idle.Flush(), "no client has stepped");
            other.Step(5);
            True(world.Step(10).Tick == 5 && world.Time == 0.75);
            other.Step(5);
            True(world.Step().Tick == 20 && world.Time == 1.05);
            foreach (World one in new[] { world, other, idle })
                one.Dispose();
        }
    }

    public static void ALeaseEndsThePlayersOfAClientThatHasGone()
    {
        using (new Cluster())
        {
            World world = World.Connect(new ConnectOptions { Wait = 60, Events = new[] { EventKind.Despawned } });
            using (World realm = World.Connect(new ConnectOptions { Name = "realm", Lease = 0.1 }))
            {
                True(!realm.LeaseKept);
                Fight(realm);
                realm.Step();
            }
            for (var clock = Stopwatch.StartNew(); world.Poll().Count == 0 && clock.Elapsed.TotalSeconds < 60;)
                world.Step();
            Equal(world.Dump().Select(one => one.Id), 1UL);
            world.Dispose();
        }
    }

    public static void AReplacedClientFailsAndASilentClusterTimesOut()
    {
        World first, second;
        using (new Cluster())
        {
            first = World.Connect(new ConnectOptions { Wait = 60, Name = "realm" });
            second = World.Connect(new ConnectOptions { Name = "realm", Timeout = 0.05 });
            True(Throws<AgroException>(() => PollUntil(first, EventKind.None)).Status == Status.Replaced);
        }
        Throws<TimeoutException>(() => second.Dump());
        first.Dispose();
        second.Dispose();
    }
}
