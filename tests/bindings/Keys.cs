using Agro;

/// <summary>Spawns an entity through an address, with the key files that follow it.</summary>
static class Keys
{
    static void Main(string[] given)
    {
        var options =
            new ConnectOptions { Address = given[0], KeyFile = given[1], ServerKeyFile = given[2], Wait = 60 };
        using (World world = World.Connect(options))
        {
            world.Spawn(1, "npc", 0, 0);
            world.Flush();
        }
    }
}
