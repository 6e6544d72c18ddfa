using System;

namespace Template
{
    /// <summary>Four numbers that order as a version does. A letter is the fourth: 5.0.0a is 5.0.0.1.</summary>
    public struct ProtoPacketVersion : IEquatable<ProtoPacketVersion>, IComparable<ProtoPacketVersion>
    {
        private readonly ulong _packed;

        /// <summary>A client states its own version, so each number is held to 0 to 65535 and none is refused.</summary>
        public ProtoPacketVersion(int major, int minor, int revision, int patch)
        {
            _packed = Clamp(major) << 48 | Clamp(minor) << 32 | Clamp(revision) << 16 | Clamp(patch);
        }

        public static bool operator ==(ProtoPacketVersion a, ProtoPacketVersion b) { return a._packed == b._packed; }
        public static bool operator !=(ProtoPacketVersion a, ProtoPacketVersion b) { return a._packed != b._packed; }
        public static bool operator <(ProtoPacketVersion a, ProtoPacketVersion b) { return a._packed < b._packed; }
        public static bool operator <=(ProtoPacketVersion a, ProtoPacketVersion b) { return a._packed <= b._packed; }
        public static bool operator >(ProtoPacketVersion a, ProtoPacketVersion b) { return a._packed > b._packed; }
        public static bool operator >=(ProtoPacketVersion a, ProtoPacketVersion b) { return a._packed >= b._packed; }

        public int CompareTo(ProtoPacketVersion other) { return _packed.CompareTo(other._packed); }
        public bool Equals(ProtoPacketVersion other) { return this == other; }
        public override bool Equals(object other) { return other is ProtoPacketVersion && this == (ProtoPacketVersion)other; }
        public override int GetHashCode() { return _packed.GetHashCode(); }

        public override string ToString()
        {
            return (_packed >> 48) + "." + (_packed >> 32 & 0xFFFF) + "." + (_packed >> 16 & 0xFFFF) + "." + (_packed & 0xFFFF);
        }

        private static ulong Clamp(int number)
        {
            return (ulong)global::System.Math.Max(0, global::System.Math.Min(number, ushort.MaxValue));
        }
    }
}
