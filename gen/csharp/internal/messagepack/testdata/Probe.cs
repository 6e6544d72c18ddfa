// Describes DeathRoom's generated types, or reads and rewrites each line of hex on standard input.
using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using DeathRoom.Common.Dto;
using DeathRoom.Common.Network;
using MessagePack;

static class Probe
{
    static void Main(string[] args)
    {
        if (args[0] == "describe")
        {
            foreach (var union in typeof(IPacket).GetCustomAttributes<UnionAttribute>().OrderBy(u => u.Key))
            {
                Describe(union.Key + " ", union.SubType);
            }
            Describe("", typeof(PlayerState));
            Describe("", typeof(Vector3Serializable));
            return;
        }
        while (Console.ReadLine() is string hex)
        {
            try
            {
                IPacket packet = MessagePackSerializer.Deserialize<IPacket>(Convert.FromHexString(hex));
                Console.WriteLine(packet == null ? "null" : packet.GetType().Name + " " + Convert.ToHexStringLower(MessagePackSerializer.Serialize(packet)));
            }
            catch (Exception)
            {
                Console.WriteLine("refused");
            }
        }
    }

    static void Describe(string start, Type type)
    {
        object fresh = Activator.CreateInstance(type);
        var members = from p in type.GetProperties()
                      let key = p.GetCustomAttribute<KeyAttribute>()
                      where key != null && p.SetMethod.IsPublic
                      select $"{key.IntKey} {Name(p.PropertyType)} {p.Name}{Initializer(p.GetValue(fresh))}";
        Console.WriteLine($"{start}{(type.IsValueType ? "struct" : "class")} {type.FullName}: {string.Join(", ", members)}");
    }

    static string Name(Type type) => type.IsGenericType ? type.GenericTypeArguments[0].Name + " list" : type.Name;

    static string Initializer(object value) => value switch
    {
        string text => $" = \"{text}\"",
        IList list => $" = {list.Count} items",
        null or 0 or 0L or 0f or Vector3Serializable { X: 0, Y: 0, Z: 0 } => "",
        _ => $" = {value}",
    };
}

// What a game adds to the types must compile, and must not change how they are read.
namespace DeathRoom.Common.Dto
{
    public partial struct Vector3Serializable
    {
        public Vector3Serializable(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }

    public partial class PlayerState
    {
        public PlayerState(int id, string name, Vector3Serializable at, Vector3Serializable facing, int health, int most) =>
            (Id, Username, Position, Rotation, HealthPoint, MaxHealthPoint) = (id, name, at, facing, health, most);

        [IgnoreMember]
        public bool Alive => HealthPoint > 0;
    }
}
