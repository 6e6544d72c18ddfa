using System;

namespace Template
{
    public static partial class ProtoPacketHandlers
    {
        /// <summary>
        /// Raised for a value that a packet cannot carry. The client gets none of that packet, and stays connected.
        /// With no subscriber, the message goes to the console. It needs no Register.
        /// </summary>
        public static event Action<ProtoPacketException> Refused;

        internal static void Refuse(ProtoPacketException error)
        {
            Action<ProtoPacketException> subscribers = Refused;
            if (subscribers != null)
            {
                subscribers(error);
            }
            else
            {
                global::System.Console.WriteLine(error.GetType().Name + ": not sent: " + error.Message);
            }
        }
    }
}
