using Pktgen;
using Server.Items;
using Server.Network;

namespace Server.Custom
{
    /// <summary>Answers the request of appraisal.yaml.</summary>
    public static class Appraiser
    {
        private const int Reach = 2;

        public static void Initialize()
        {
            AppraisalPacketHandlers.RequestReceived += OnRequest;
            AppraisalPacketHandlers.Register();
        }

        private static void OnRequest(NetState state, AppraisalRequest request)
        {
            AppraisalAnswer answer = new AppraisalAnswer { Container = request.Container };
            Container container = World.FindItem((int)request.Container) as Container;
            if (container == null)
            {
                answer.Verdict = AppraisalVerdict.NotAContainer;
            }
            else if (!MayLookInto(state.Mobile, container))
            {
                answer.Verdict = AppraisalVerdict.OutOfReach;
            }
            else
            {
                answer.Items = (uint)container.TotalItems;
                answer.Gold = (uint)container.TotalGold;
            }
            state.Send(new PacketAppraisalAnswer(answer));
        }

        // A client can send any serial, so the script decides what it may learn.
        private static bool MayLookInto(Mobile player, Container container)
        {
            ILockable lockable = container as ILockable;
            return container.Parent == null && container.Map == player.Map && (lockable == null || !lockable.Locked)
                && player.InRange(container.Location, Reach) && player.InLOS(container) && container.IsAccessibleTo(player);
        }
    }
}
