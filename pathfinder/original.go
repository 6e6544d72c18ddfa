package pathfinder

// The walker follows MoveXY of the ClassicUO-BadNewbie client. This is where each of its functions is:
//
//	 1  ExecuteStealthCompatibility     Walker.MoveXY
//	 2  MoveToCanonical                 Walker.Move, trip.run, trip.checkLimits
//	 3  MoveTo                          Walker.begin, Walker.bans
//	 4  WalkTo                          Walker.begin, trip.checkPlayer
//	 5  ResetSearchNodes                search: pageTable.resetPages, queue.reset
//	 6  SetSearchStart                  trip.plan, from runtime.Steps.End
//	 7  FindPath                        Terrain.FindRoute
//	 8  BeginPathSearch                 Search.Begin
//	 9  AdvancePathSearch               Search.Advance
//	10  OpenNodes                       search: Search.expand
//	11  CanWalk                         Terrain.CanWalk
//	12  GetNewXY                        Point.Next
//	13  CalculateNewZ                   grid: tile.enter
//	14  CalculateMinMaxZ                grid: tile.leave
//	15  CreateItemList                  grid: Survey.load, tile.addLand, tile.addObject
//	16  NodeKey                         search: a cell of a page, and a direction in its mark when turns cost
//	17  MovementCost                    search: stepCost, in Search.expand
//	18  GetGoalDistCost                 search: Search.estimate
//	19  AddNodeToList                   search: Search.expand, queue.pushRing
//	20  FindCheapestNode                search: queue.settle, in Search.Advance
//	21  ValidatePathLookahead           trip.validateLookahead: 4 steps, or 1 if Unoptimized
//	22  NotifyWalkDenied                trip.observe, from runtime.Steps.Corrections
//	23  RebuildPathFromCurrentPosition  trip.plan
//	24  ProcessAutoWalk                 trip.update, trip.walk, trip.openDoor
//	25  StopAutoWalk                    Walker.Stop
//	26  StopAutoWalkIfGeneration        cancelling the context of that move
