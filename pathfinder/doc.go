// Package pathfinder plans routes on Ultima Online maps by the game client's step rules, and walks
// them on a shard.
//
// It has three layers:
//
//   - A [Map] supplies land and statics. [OpenDir] reads the game's own files.
//   - A [Terrain] applies the step rules to a Map and caches the outcome. [Terrain.FindRoute] plans a
//     route, and a [Search] does so in short slices. Neither needs a connection.
//   - A [Walker] moves the player of a [runtime.Client]. It plans, opens doors, and plans again when
//     the shard denies a step or something gets in the way.
package pathfinder
