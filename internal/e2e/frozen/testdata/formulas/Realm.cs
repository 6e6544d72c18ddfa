// This program follows the packets on its standard input, and prints them as it encodes them again. It makes the Cast anew.
// It is C# 5, and serves every binary target.
using System;
using Pktgen;

internal static class Program
{
    private static void Main()
    {
        RealmPacketContext context = new RealmPacketContext { Phase = RealmPhase.Lobby, Slots = 1 };
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
        {
            byte[] bytes = new byte[line.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
            {
                bytes[i] = Convert.ToByte(line.Substring(2 * i, 2), 16);
            }

            IRealmPacket packet = RealmPacketCodec.Decode(RealmPacketSender.Server, bytes, context);
            Console.WriteLine(BitConverter.ToString(Encode(packet, context)).Replace("-", ""));
            RealmPacketCodec.Follow(packet, ref context);
        }
    }

    private static byte[] Encode(IRealmPacket packet, RealmPacketContext context)
    {
        if (packet is RealmPing) return RealmPacketCodec.Encode((RealmPing)packet, context);
        if (packet is RealmWelcome) return RealmPacketCodec.Encode((RealmWelcome)packet, context);
        if (packet is RealmField) return RealmPacketCodec.Encode((RealmField)packet, context);
        if (packet is RealmNote) return RealmPacketCodec.Encode((RealmNote)packet);
        if (packet is RealmBlocks) return RealmPacketCodec.Encode((RealmBlocks)packet);

        RealmCast cast = (RealmCast)packet;
        return RealmPacketCodec.Encode(new RealmCast
        {
            Targets = cast.Targets,
            Main = new RealmDamage { Amount = ((RealmDamage)cast.Main).Amount },
            School = 4,
            Side = new RealmHeal(),
            Extras = new RealmEffect[] { cast.Extras[0] },
        }, context);
    }
}
