// Package runtime connects to an Ultima Online shard and keeps track of the world around the player.
//
// A [Client] logs in, answers pings and version requests, and turns packets into [State], items and
// mobiles. [Subscribe] delivers typed packets, and [Client.Send] sends any packet of the generated
// packages uo and orion. [Client.Step] takes single steps; package pathfinder walks whole routes.
//
// A [Conn] is the layer below: framing and compression over a [net.Conn], for either side. Proxies
// and test servers use it directly.
//
// Login encryption is not supported.
package runtime
