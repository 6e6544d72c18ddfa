using System;
using System.Threading.Tasks;

namespace Template
{
    /// <summary>
    /// Cuts the packets that one side sends from a stream, however its bytes arrive.
    /// Give it a stream and call Read or ReadAsync, or else Feed it bytes and call TryRead. It is for one thread at a time.
    /// </summary>
    public sealed class ProtoPacketReader
    {
        private const int LeastRoom = 4096;

        private readonly ProtoPacketSender _sender;
        private readonly global::System.IO.Stream _stream;
        private ProtoPacketCodec.Marks _marks;
        private byte[] _buffer = global::System.Array.Empty<byte>();
        private int _start, _end;
        private int _size; // of the next packet, or 0 while that is not known
        private int _tooFew; // this many bytes did not tell that size
        private int _unwanted; // the bytes that are still to come of a packet that is passed over
#if CONTEXT
        private ProtoPacketContext _context = ProtoPacketCodec.DefaultContext;
#endif
#if SETS
        private readonly object _gate = new object(); // held while the context is used, and never while the stream is waited for
#endif

        /// <summary>Makes a reader for bytes that are given to Feed.</summary>
        public ProtoPacketReader(ProtoPacketSender sender)
        {
            _sender = sender;
        }

        /// <summary>Makes a reader that takes bytes from a stream as it needs them. It may read ahead, and never closes the stream.</summary>
        public ProtoPacketReader(ProtoPacketSender sender, global::System.IO.Stream stream)
        {
            _sender = sender;
            _stream = stream ?? throw new global::System.ArgumentNullException(nameof(stream));
        }

        /// <summary>A larger packet is a bad value. If its header gives its size, it is passed over without being kept.</summary>
        public int MaxPacketSize { get; set; } = 4 << 20;

#if SETS
        /// <summary>The context in which the next packet is read. It follows the packets that are read, and those given to Follow.</summary>
        public ProtoPacketContext Context
        {
            get
            {
                lock (_gate)
                {
                    return _context;
                }
            }

            set
            {
                lock (_gate)
                {
                    _context = value;
                    ForgetSize();
                }
            }
        }

        /// <summary>
        /// Gives Context the values that a packet sets. Call it for each that you send, after Encode and before the peer can answer.
        /// Like Context, it may be used while another thread reads. After an exception the context is as it was.
        /// </summary>
        public void Follow(IProtoPacket packet)
        {
            lock (_gate)
            {
                ProtoPacketCodec.Follow(packet, ref _context);
                ForgetSize();
            }
        }

#else
#if CONTEXT
        /// <summary>The context in which the next packet is read.</summary>
        public ProtoPacketContext Context
        {
            get => _context;
            set
            {
                _context = value;
                ForgetSize();
            }
        }

#endif
#endif
        /// <summary>The number of bytes that have come and are not yet part of a packet that was read.</summary>
        public int Buffered => _end - _start;

        /// <summary>After an exception, whether it cost just one packet, so that the next read goes on. Otherwise the stream is lost.</summary>
        public bool Skipped { get; private set; }

        /// <summary>Copies in more of the stream's bytes.</summary>
        public void Feed(ReadOnlySpan<byte> bytes)
        {
            MakeRoom(bytes.Length);
            bytes.CopyTo(_buffer.AsSpan(_end));
            Arrive(bytes.Length);
        }

        /// <summary>Takes the next packet, if all of it has come. It never waits, and throws ProtoPacketException for a bad one.</summary>
        public bool TryRead(out IProtoPacket packet)
        {
#if SETS
            lock (_gate)
            {
                return TryReadAndFollow(out packet);
            }
        }

        private bool TryReadAndFollow(out IProtoPacket packet)
        {
#endif
            packet = null;
            Skipped = false;
#if LIMITS
            ProtoPacketCodec.Served(_context);
#endif
            if (_size == 0 && !FindSize())
            {
                return false;
            }

            if (_size > MaxPacketSize)
            {
                var error = Refusal(ProtoPacketErrorKind.BadValue, "a packet of " + _size + " bytes is above MaxPacketSize, " + MaxPacketSize);
                PassOver(_size);
                throw error;
            }

            if (Buffered < _size)
            {
#if MAXSIZE
                KeepToMaxSize();
#endif
                return false;
            }

            var bytes = new ReadOnlySpan<byte>(_buffer, _start, _size);
            Drop(_size);
            Skipped = true; // if decoding throws
#if CONTEXT
            packet = ProtoPacketCodec.Decode(_sender, bytes, _context);
#else
            packet = ProtoPacketCodec.Decode(_sender, bytes);
#endif
#if SETS
            ProtoPacketCodec.Follow(packet, ref _context);
#endif
            Skipped = false;
            return true;
        }

        /// <summary>Waits for the next packet. Returns null if the stream ends between two packets.</summary>
        public IProtoPacket Read()
        {
            IProtoPacket packet;
            while (!TryRead(out packet))
            {
                PrepareToRead();
                if (!GoesOn(_stream.Read(_buffer, _end, _buffer.Length - _end)))
                {
                    break;
                }
            }

            return packet;
        }

        /// <summary>Waits for the next packet. Returns null if the stream ends between two packets.</summary>
        public async ValueTask<IProtoPacket> ReadAsync(global::System.Threading.CancellationToken cancellation = default)
        {
            IProtoPacket packet;
            while (!TryRead(out packet))
            {
                PrepareToRead();
                if (!GoesOn(await _stream.ReadAsync(_buffer.AsMemory(_end), cancellation).ConfigureAwait(false)))
                {
                    break;
                }
            }

            return packet;
        }

        private static ProtoPacketException Refusal(ProtoPacketErrorKind kind, string detail)
        {
            return new ProtoPacketException(kind, "", "", 0, detail);
        }

        private bool FindSize()
        {
            if (Buffered > _tooFew)
            {
                if (Measure(out int size))
                {
                    _size = size;
                    return true;
                }

                _tooFew = Buffered;
            }

            if (Buffered > 0 && Buffered >= MaxPacketSize)
            {
                throw Refusal(ProtoPacketErrorKind.BadValue, "the packet goes on past MaxPacketSize, " + MaxPacketSize);
            }

#if MAXSIZE
            KeepToMaxSize();
#endif
            return false;
        }

#if MAXSIZE
        // Refuses a packet that has not all come, if decoding it would refuse its size.
        private void KeepToMaxSize()
        {
            if (Buffered == 0)
            {
                return;
            }

            var bytes = new ReadOnlySpan<byte>(_buffer, _start, Buffered);
#if CONTEXT
            var (packet, maxSize) = ProtoPacketCodec.MaxSizeOf(_sender, bytes, _context);
#else
            var (packet, maxSize) = ProtoPacketCodec.MaxSizeOf(_sender, bytes);
#endif
            if (_size > maxSize)
            {
                var error = new ProtoPacketException(ProtoPacketErrorKind.BadValue, packet, "", 0, "it takes " + _size + " bytes, and its maxSize is " + maxSize);
                PassOver(_size);
                throw error;
            }

            if (Buffered >= maxSize)
            {
                throw new ProtoPacketException(ProtoPacketErrorKind.BadValue, packet, "", 0, "it goes on past its maxSize, " + maxSize);
            }
        }

#endif
        private bool Measure(out int size)
        {
            var bytes = new ReadOnlySpan<byte>(_buffer, _start, Buffered);
            try
            {
#if CONTEXT
                return ProtoPacketCodec.Measure(_sender, bytes, ref _marks, out size, _context);
#else
                return ProtoPacketCodec.Measure(_sender, bytes, ref _marks, out size);
#endif
            }
            catch (ProtoPacketException error) when (error.PacketSize > 0)
            {
                PassOver(error.PacketSize);
                throw;
            }
#if STATES
            catch (ProtoPacketException error) when (error.Kind == ProtoPacketErrorKind.UnknownOpcode)
            {
                ProtoPacketCodec.NameState(error, new ProtoPacketCodec.CodecReader(bytes), _sender, _context, inStream: true);
                throw;
            }
#endif
        }

        private void PassOver(int size)
        {
            _unwanted = global::System.Math.Max(0, size - Buffered);
            Drop(size - _unwanted);
            Skipped = true;
        }

        private void Drop(int count)
        {
            _start += count;
            ForgetSize();
        }

        private void ForgetSize()
        {
            _size = _tooFew = 0;
            _marks?.Forget();
        }

        private void PrepareToRead()
        {
            if (_stream == null)
            {
                throw new global::System.InvalidOperationException("This reader has no stream: use Feed and TryRead.");
            }

            MakeRoom(LeastRoom);
        }

        private bool GoesOn(int count)
        {
            if (count == 0 && (Buffered > 0 || _unwanted > 0))
            {
                throw Refusal(ProtoPacketErrorKind.Truncated, "the stream ends inside a packet");
            }

            Arrive(count);
            return count > 0;
        }

        private void Arrive(int count)
        {
            int dropped = global::System.Math.Min(count, _unwanted);
            _unwanted -= dropped;
            _start += dropped;
            _end += count;
        }

        // Bytes move only into a buffer that they leave at least half free, so each moves a few times at most.
        private void MakeRoom(int count)
        {
            if (count <= _buffer.Length - _end)
            {
                return;
            }

            int needed = checked(2 * Buffered + global::System.Math.Max(count, LeastRoom));
            byte[] buffer = needed > _buffer.Length ? new byte[checked(needed + LeastRoom)] : _buffer;
            global::System.Array.Copy(_buffer, _start, buffer, 0, Buffered);
            _buffer = buffer;
            _end = Buffered;
            _start = 0;
        }
    }
}
