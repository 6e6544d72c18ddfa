// Package runtime connects to an Ultima Online shard and keeps track of the world around the player.
//
// A [Client] logs in, answers pings and version requests, and turns packets into [State], items and
// mobiles. [Subscribe] delivers typed packets, [Client.Send] sends one, and [Request] also waits for
// its answer. They know the generated packages uo and orion, and [AddDecoder] adds a shard's own.
// [Client.Step] takes single steps; package pathfinder walks whole routes.
//
// A [Conn] is the layer below: framing and compression over a [net.Conn], for either side. Proxies
// and test servers use it directly.
package runtime
