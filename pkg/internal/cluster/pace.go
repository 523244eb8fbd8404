package cluster

import (
	"context"
	"net/http"
	"sync"
	"time"

	"k8s.io/client-go/util/flowcontrol"
)

// A command on a hundred targets stays within the burst. A larger batch goes on at the steady rate.
const (
	requestBurst      = 500
	requestsPerSecond = 200
)

// pacer keeps a command from flooding the API server.
type pacer struct {
	limiter flowcontrol.RateLimiter

	mutex sync.Mutex
	// resume is when an overloaded server wants to hear from us again.
	resume time.Time
}

func newPacer() *pacer {
	return &pacer{limiter: flowcontrol.NewTokenBucketRateLimiter(requestsPerSecond, requestBurst)}
}

// await returns when the next request may be sent. If ctx ends first, that request fails by itself.
func (p *pacer) await(ctx context.Context) {
	for rest := p.rest(); rest > 0; rest = p.rest() {
		if !Pause(ctx, rest) {
			return
		}
	}
	_ = p.limiter.Wait(ctx)
}

func (p *pacer) rest() time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return time.Until(p.resume)
}

// note holds every request back after the server has turned one away as too many, for as long as it asks.
func (p *pacer) note(err error) {
	if statusCode(err) != http.StatusTooManyRequests {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if resume := time.Now().Add(Backoff(err, 1)); resume.After(p.resume) {
		p.resume = resume
	}
}
