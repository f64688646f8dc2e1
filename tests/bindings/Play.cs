using System;
using System.Collections;
using System.Globalization;
using System.Linq;
using System.Reflection;
using Agro;

/// <summary>Plays the commands of standard input, one a tick, and prints what compare.py reads.</summary>
static class Play
{
    static void Main()
    {
        Console.InputEncoding = Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        var kinds =
            Enum.GetValues(typeof(EventKind)).Cast<EventKind>().Skip(1).Where(kind => kind < EventKind.Connected);
        using (World world = World.Connect(new ConnectOptions { Events = kinds.ToArray() }))
        {
            for (string line; (line = Console.ReadLine()) != null;)
            {
                Call(world, line.Split(' '));
                world.Step();
                Console.WriteLine($"{{\"events\": {Json(world.Poll())}, \"entities\": {Json(world.Dump())}}}");
            }
        }
    }

    static bool Same(string name, string word) => name.ToLowerInvariant() == word.Replace("_", "");

    static void Call(World world, string[] words)
    {
        string name = words[0] == "open" ? "open_instance" : words[0];
        MethodInfo method = typeof(World).GetMethods().Single(one => Same(one.Name, name));
        ParameterInfo[] parameters = method.GetParameters();
        var arguments = new object[parameters.Length];
        for (int i = 1; i < words.Length; i++)
        {
            string[] parts = words[i].Split('=');
            int place = parts.Length == 1 ? i - 1 : Array.FindIndex(parameters, one => Same(one.Name, parts[0]));
            arguments[place] = Value(parts.Last(), parameters[place].ParameterType);
        }
        method.Invoke(world, arguments);
    }

    static object Value(string word, Type type)
    {
        type = Nullable.GetUnderlyingType(type) ?? type;
        if (type == typeof(IdOrAll))
            return word == "all" ? IdOrAll.All : ulong.Parse(word);
        return type.IsEnum ? Enum.Parse(type, word, true)
                           : Convert.ChangeType(word, type, CultureInfo.InvariantCulture);
    }

    static string Json(object value)
    {
        if (value == null || value is bool)
            return value?.ToString().ToLowerInvariant() ?? "null";
        if (value is double)
            return $"\"{((double)value).ToString("R", CultureInfo.InvariantCulture)}\" ";
                if (value is IConvertible) return $"\"{value}\"";
        if (value is IEnumerable)
            return $"[{string.Join(", ", ((IEnumerable)value).Cast<object>().Select(Json))}]";
        var fields = value.GetType().GetProperties().Select(one => $"\"{one.Name}\": {Json(one.GetValue(value))}");
        return $"{{{string.Join(", ", fields)}}}";
    }
}
