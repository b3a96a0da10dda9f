package worker

import (
	"context"
	"errors"
	"maps"

	"github.com/samber/lo"
)

// Unavailable is the error of a server that is not worth another try. It is a note to the user.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// maxServers bounds the idle processes of one worker.
const maxServers = 6

// A Pool has the servers of one worker. The zero value is empty.
type Pool struct {
	// Note says why the last server to be given up was.
	Note string
	// servers has nil where none can wait.
	servers map[poolKey]*Server
}

type poolKey struct {
	name  string
	point StartPoint
}

// Latest returns the latest server of a name that waits at a point or before it. It is nil if the trial needs a
// new process. start is called for a point without a live server, and returns nil if the runner has none there.
func (p *Pool) Latest(ctx context.Context, name string, point StartPoint, start func(StartPoint) (*Server, error)) (*Server, error) {
	if p.servers == nil {
		p.servers = map[poolKey]*Server{}
	}
	for ; point > NewProcess; point-- {
		key := poolKey{name, point}
		server, tried := p.servers[key]
		if !tried || server != nil && server.stopped {
			var err error
			server, err = start(point)
			if unavailable, ok := errors.AsType[Unavailable](err); ok && ctx.Err() == nil {
				p.Note = string(unavailable)
			} else if err != nil {
				return nil, err
			}
			p.add(key, server)
		}
		if server != nil {
			server.point = point
			return server, nil
		}
	}
	return nil, nil
}

func (p *Pool) add(key poolKey, server *Server) {
	maps.DeleteFunc(p.servers, func(_ poolKey, other *Server) bool { return other != nil && other.stopped })
	if server != nil && len(lo.Compact(lo.Values(p.servers))) >= maxServers {
		p.Close()
	}
	p.servers[key] = server
}

// Close stops all servers.
func (p *Pool) Close() {
	for _, server := range p.servers {
		if server != nil {
			server.Stop()
		}
	}
}
