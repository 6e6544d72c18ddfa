// The csharp target has no shard. For the driver, a connection is just its context.
namespace Server.Network
{
    internal sealed class NetState
    {
        public object Context { get; set; }
    }
}
