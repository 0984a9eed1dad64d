package hostserver_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/preflight/preflight/hostserver"
)

const noIdentity = "PUBLIC_ACCESS_IDENTITY_UNAVAILABLE"

func TestIdentityFailsClosed(t *testing.T) {
	const cloudflare, forwarded, worker, secret = "CF-Connecting-IP", "X-Forwarded-For", "Preflight-Client-IP", "Preflight-Proxy-Secret"
	type list = []string
	behindWorker := list{"CLIENT_IP_HEADER=" + worker, "PROXY_SECRET=" + proxySecret}
	for name, c := range map[string]struct {
		settings, headers list
		cause             string // empty if the identity is good
	}{
		"trusted peer":       {nil, list{cloudflare, visitor}, ""},
		"no proxy":           {list{"TRUSTED_PROXIES="}, list{cloudflare, visitor}, "is not set"},
		"forged by a peer":   {list{"TRUSTED_PROXIES=192.0.2.0/24"}, list{cloudflare, visitor, forwarded, "192.0.2.1"}, "not a trusted proxy"},
		"no header":          {nil, nil, "is missing"},
		"another header":     {nil, list{forwarded, visitor, worker, visitor, "X-Real-IP", visitor}, "is missing"},
		"malformed":          {nil, list{cloudflare, "203.0.113"}, "not a client's"},
		"with a port":        {nil, list{cloudflare, visitor + ":80"}, "not a client's"},
		"with a zone":        {nil, list{cloudflare, "2001:db8::1%eth0"}, "not a client's"},
		"a Worker's address": {nil, list{cloudflare, "2A06:98C0:3600:0::0103"}, "Workers share"},
		"one hop":            {list{"CLIENT_IP_HEADER=x-forwarded-for"}, list{forwarded, visitor}, ""},
		"two hops":           {list{"CLIENT_IP_HEADER=" + forwarded}, list{forwarded, visitor + ", 192.0.2.1", cloudflare, visitor}, "more than one"},
		"our Worker":         {behindWorker, list{worker, visitor, secret, proxySecret}, ""},
		"no secret":          {behindWorker, list{worker, visitor}, "missing or wrong"},
		"wrong secret":       {behindWorker, list{worker, visitor, secret, proxySecret + "x"}, "missing or wrong"},
		"secret, no trust":   {append(list{"TRUSTED_PROXIES=192.0.2.1"}, behindWorker...), list{worker, visitor, secret, proxySecret}, "not a trusted proxy"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, c.settings...)
			asker := s.header(c.headers...)
			if c.cause == "" {
				asker.post(grants, object{}).is(201)
				asker.callTool(checkTool, toolArgs).is(200, "result.isError", false)
				return
			}
			asker.post(grants, object{}).refused(503, noIdentity)
			asker.callTool(checkTool, toolArgs).toolError(noIdentity)
			s.wantRows("issuances", 0)
			reply{t: t, body: s.log.String()}.mentions(c.cause).omits("203.0.113", "127.0.0.1", proxySecret)
		})
	}
}

func TestTwoIdentityHeadersAreNoIdentity(t *testing.T) {
	s := start(t)
	s.rawPost(grants, "CF-Connecting-IP: 203.0.113.1\r\nCF-Connecting-IP: 203.0.113.2\r\nContent-Length: 2\r\n", "{}").refused(503, noIdentity)
}

func TestCloudflareRangesComeFromItsAPIAndTheLastGoodListIsKept(t *testing.T) {
	var ranges atomic.Value
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/client/v4/ips" || ranges.Load() == "down" {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"success":true,"errors":[],"messages":[],"result":{"etag":"e",%s}}`, ranges.Load())
	}))
	defer mock.Close()
	const withPeer, withoutPeer = `"ipv4_cidrs":["127.0.0.0/24"],"ipv6_cidrs":["2001:db8::/32"]`, `"ipv4_cidrs":["192.0.2.0/24"],"ipv6_cidrs":[]`
	s := start(t, "GRANTS_PER_CLIENT_HOUR=20")
	for _, step := range []struct {
		published string
		status    int
	}{
		{"down", 503},
		{withPeer, 201},
		{"down", 201},
		{`"ipv4_cidrs":[],"ipv6_cidrs":[]`, 201},
		{`"ipv4_cidrs":["nonsense"]`, 201},
		{withoutPeer, 503},
		{`"ipv4_cidrs":["0.0.0.0/0"]`, 503},
	} {
		ranges.Store(step.published)
		s.stop()
		s = s.replica("TRUSTED_PROXIES=cloudflare", "PROXY_SECRET="+proxySecret, "CLOUDFLARE_API_URL="+mock.URL+"/client/v4")
		s.from(visitor).header("Preflight-Proxy-Secret", proxySecret).post(grants, object{}).is(step.status)
		s.from(visitor).post(grants, object{}).refused(503, noIdentity)
	}
}

func TestAWrongSettingStopsTheStartAndIsNamed(t *testing.T) {
	postgres := "DATABASE_URL=postgres://user:hunter2@127.0.0.1:1/db"
	for _, settings := range [][]string{
		{"PUBLIC_ACCESS_ENABLED=yes please"}, {"ANONYMOUS_CHECKS=2"}, {"ANONYMOUS_PER_MINUTE=-1"}, {"GRANTS_PER_HOUR=many"},
		{"RETENTION_DAYS=0"}, {"LOG_LEVEL=loud"}, {"TRUSTED_PROXIES=10.0.0.0/33"}, {"TRUSTED_PROXIES=cloudflare"},
		{"CLIENT_IP_HEADER=X-Real-IP"}, {"CLIENT_IP_HEADER=Preflight-Client-IP"},
		{"PROXY_SECRET=hunter2"}, {"BOOTSTRAP_TOKEN=hunter2"}, {"SERVER_SECRET=hunter2"},
		{"PUBLIC_URL=example.com"}, {"PUBLIC_URL=https://me:hunter2@example.com"}, {"ALLOWED_ORIGINS=https://example.com/app"}, {"ALLOWED_ORIGINS=*"},
		{"DATABASE_URL=mysql://user:hunter2@127.0.0.1:1/db"}, {postgres}, {postgres + "?sslmode=wrong"},
		{"SERVER_SECRET=", postgres}, {"BOOTSTRAP_TOKEN=", postgres},
	} {
		_, err := hostserver.Start(context.Background(), hostserver.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir(), Environment: environment(settings...)})
		name, _, _ := strings.Cut(settings[0], "=")
		if err == nil || !strings.Contains(err.Error(), "EXACTLANE_"+name) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v: %v", settings, err)
		}
	}
	reply{t: t, body: start(t, "ANONYMUS_CHECKS=true").log.String()}.mentions("EXACTLANE_ANONYMUS_CHECKS")
}

func TestAnonymousRateLimit(t *testing.T) {
	s := start(t, "ANONYMOUS_PER_MINUTE=4", "ANONYMOUS_CHECKS=true")
	asker, agent := s.from(visitor), s.agent()
	holder := s.grant().from(visitor)
	s.advance(20 * time.Second)
	asker.post(lint, pair).is(200)
	asker.post(inline, pair).is(200)
	holder.post(inline, pair).is(200)
	for _, path := range []string{lint, inline, diff, grants} {
		asker.post(path, pair).refused(429, "RATE_LIMITED").hasHeader("Retry-After", "40")
	}
	holder.post(inline, pair).is(429)
	asker.callTool(lintTool, pair).toolError("RATE_LIMITED").is(200, "result.structuredContent.error.retry_after_seconds", 40)
	asker.rpc("tools/list", nil).is(429, "error.data.code", "RATE_LIMITED").hasHeader("Retry-After", "40")
	asker.post("/mcp", "{").is(429)
	asker.get("/healthz").is(200)
	agent.from(visitor).post(inline, pair).is(200)
	agent.from(visitor).post(lint, pair).is(200)
	asker.bearer("wrong").post(lint, pair).is(429)
	s.from("203.0.113.78").bearer("wrong").post(lint, pair).is(200)
	s.from("203.0.113.78").post(lint, pair).is(200)
	s.advance(40 * time.Second)
	asker.post(lint, pair).is(200)

	// Without an identity the peer is limited, whatever it claims.
	s = start(t, "ANONYMOUS_PER_MINUTE=1", "TRUSTED_PROXIES=")
	s.from("203.0.113.1").post(lint, pair).is(200)
	s.from("203.0.113.2").post(lint, pair).is(429)
}
