//go:build linux && (amd64 || arm64)

package sandbox

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// noteConnection notes an address that the host has and the box has not. The call then fails by itself.
func (w *watcher) noteConnection(asked *notification, address []byte) {
	if path, isUnix := unixAddress(address); isUnix {
		w.noteSocket(asked, path)
		return
	}
	target, isInternet := internetAddress(address)
	if !isInternet || !w.plan.OwnNetwork || target.Port() == 0 {
		return
	}
	local := target.Addr().IsLoopback() || target.Addr().IsUnspecified()
	if !local || hostListensOn(target.Port()) && !listeningPorts(strconv.Itoa(w.supervisor))[target.Port()] {
		w.note(Refusal{Network, target.String()})
	}
}

// nameServices answer the C library's questions about users and hosts, and keep nothing that a test tells them.
var nameServices = []string{"/run/nscd", "/run/systemd/userdb", "/run/systemd/resolve"}

func (w *watcher) noteSocket(asked *notification, path string) {
	if strings.HasPrefix(path, "@") {
		// Abstract names belong to a network.
		if table, _ := os.ReadFile("/proc/self/net/unix"); w.plan.OwnNetwork && bytes.Contains(table, []byte(" "+path+"\n")) {
			w.note(Refusal{Network, path})
		}
		return
	}
	path = asked.resolve(unix.AT_FDCWD, path, true)
	if info, err := os.Stat(path); err != nil || info.Mode().Type() != fs.ModeSocket || Within(path, w.plan.Own...) {
		return
	}
	if Within(path, w.layers...) && !Within(path, w.plan.Writable...) {
		w.note(Refusal{Socket, path})
	} else if !Within(path, nameServices...) {
		w.exposed.Store(true)
	}
}

// unixAddress reads a sockaddr_un. An abstract name starts with @.
func unixAddress(address []byte) (path string, ok bool) {
	if len(address) < 3 || binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return "", false
	}
	if address[2] == 0 {
		return "@" + string(address[3:]), true
	}
	name, _, _ := bytes.Cut(address[2:], []byte{0})
	return string(name), true
}

// internetAddress reads a sockaddr_in or a sockaddr_in6.
func internetAddress(address []byte) (netip.AddrPort, bool) {
	var host netip.Addr
	switch {
	case len(address) >= 8 && binary.NativeEndian.Uint16(address) == unix.AF_INET:
		host = netip.AddrFrom4([4]byte(address[4:8]))
	case len(address) >= 24 && binary.NativeEndian.Uint16(address) == unix.AF_INET6:
		host = netip.AddrFrom16([16]byte(address[8:24])).Unmap()
	default:
		return netip.AddrPort{}, false
	}
	return netip.AddrPortFrom(host, binary.BigEndian.Uint16(address[2:])), true
}

// hostPorts spares a suite that makes thousands of connections a look at the kernel's tables for each.
var hostPorts struct {
	sync.Mutex
	ports map[uint16]bool
	read  time.Time
}

func hostListensOn(port uint16) bool {
	hostPorts.Lock()
	defer hostPorts.Unlock()
	if time.Since(hostPorts.read) > 250*time.Millisecond {
		hostPorts.ports, hostPorts.read = listeningPorts("self"), time.Now()
	}
	return hostPorts.ports[port]
}

// listeningPorts returns the ports of the servers in a process's network.
func listeningPorts(process string) map[uint16]bool {
	// These are the states of a TCP socket that listens, and of a UDP socket without a peer.
	waiting := map[string]string{"tcp": "0A", "tcp6": "0A", "udp": "07", "udp6": "07"}
	ports := map[uint16]bool{}
	for name, state := range waiting {
		table, err := os.Open(fmt.Sprintf("/proc/%s/net/%s", process, name))
		if err != nil {
			continue
		}
		for rows := bufio.NewScanner(table); rows.Scan(); {
			if fields := strings.Fields(rows.Text()); len(fields) > 3 && fields[3] == state {
				_, digits, _ := strings.Cut(fields[1], ":")
				port, _ := strconv.ParseUint(digits, 16, 16)
				ports[uint16(port)] = true
			}
		}
		table.Close()
	}
	return ports
}
