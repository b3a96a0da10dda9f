// Package port hands out and tries TCP ports of the loopback interface.
package port

import (
	"net"
	"strconv"
	"sync"
	"time"
)

// taken has those that were given to a server, which may not be listening yet.
var taken sync.Map

// Take returns a free port, which no other call does until Release.
func Take() (int, error) {
	for {
		listener, err := net.Listen("tcp4", "127.0.0.1:0")
		if err != nil {
			return 0, err
		}
		defer listener.Close()
		port := listener.Addr().(*net.TCPAddr).Port
		if _, given := taken.LoadOrStore(port, true); !given {
			return port, nil
		}
	}
}

// Release gives a port back.
func Release(port int) { taken.Delete(port) }

// Dial tries a port of this process's loopback interface.
func Dial(port int) (err error) {
	for _, host := range []string{"127.0.0.1", "::1"} {
		var connection net.Conn
		if connection, err = net.DialTimeout("tcp", net.JoinHostPort(host, strconv.Itoa(port)), time.Second); err == nil {
			return connection.Close()
		}
	}
	return err
}
