//go:build linux && (amd64 || arm64)

package sandbox

import (
	"encoding/gob"
	"io"
	"net"
	"os"
	"sync"
	"syscall"

	"github.com/cupel/cupel/engine/process"
)

type operation int

const (
	opSetUp operation = iota
	opLaunch
	opSignal
	opShare
	opReset
	opListen
	opDial
)

// A message is a request to the supervisor, or an answer. Each request but opSignal gets
// one with its ID, and opLaunch a second when the process has ended.
type message struct {
	ID int
	Op operation
	// Files is the number of open files that come with it.
	Files int

	Plan   Plan
	Layers []string

	Path, Dir string
	Args, Env []string
	Memory    uint64
	User      *process.User
	Server    bool

	Group  int
	Signal syscall.Signal
	Port   int
	Share  bool

	Problem string
	Errno   syscall.Errno
	Exit    int
	// Wrote and WroteCaches say where a reset found something to drop.
	Wrote, WroteCaches bool
}

// A channel carries messages, and open files with them, between cupel and a supervisor.
type channel struct {
	socket  *net.UnixConn
	encoder *gob.Encoder
	decoder *gob.Decoder

	sending sync.Mutex
	// outgoing go with the next write, and incoming wait for their message.
	outgoing, incoming []int
}

func newChannel(end *os.File) (*channel, error) {
	defer end.Close()
	socket, err := net.FileConn(end)
	if err != nil {
		return nil, err
	}
	c := &channel{socket: socket.(*net.UnixConn)}
	c.encoder, c.decoder = gob.NewEncoder(c), gob.NewDecoder(c)
	return c, nil
}

func (c *channel) send(m message, files ...int) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	m.Files, c.outgoing = len(files), files
	return c.encoder.Encode(m)
}

func (c *channel) receive() (m message, files []int, err error) {
	if err = c.decoder.Decode(&m); err != nil {
		return m, nil, err
	}
	if m.Files > len(c.incoming) {
		return m, nil, syscall.EMFILE
	}
	files, c.incoming = c.incoming[:m.Files:m.Files], c.incoming[m.Files:]
	return m, files, nil
}

func (c *channel) Write(data []byte) (written int, err error) {
	if len(c.outgoing) > 0 {
		written, _, err = c.socket.WriteMsgUnix(data, syscall.UnixRights(c.outgoing...), nil)
		if c.outgoing = nil; err != nil || written == len(data) {
			return written, err
		}
	}
	rest, err := c.socket.Write(data[written:])
	return written + rest, err
}

func (c *channel) Read(data []byte) (int, error) {
	var control [64]byte
	size, controlSize, _, _, err := c.socket.ReadMsgUnix(data, control[:])
	if err != nil || size == 0 {
		return 0, io.EOF
	}
	messages, err := syscall.ParseSocketControlMessage(control[:controlSize])
	for i := range messages {
		files, _ := syscall.ParseUnixRights(&messages[i]) // Nothing else is sent.
		c.incoming = append(c.incoming, files...)
	}
	return size, err
}
