package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/preflight/preflight/hostserver/internal/refuse"
)

func serveMCP(x *exchange) error {
	x.call.Client = x.Identity.Client(x.request)
	if err := x.checkSite(); err != nil {
		return err
	}
	if x.request.Method == http.MethodOptions && x.request.Header["Origin"] != nil {
		header := x.writer.Header()
		header.Set("Access-Control-Allow-Methods", http.MethodPost)
		header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name")
		header.Set("Access-Control-Max-Age", "600")
		return x.send(http.StatusNoContent, "", nil)
	}
	if x.request.Method != http.MethodPost {
		return x.allowOnly(http.MethodPost)
	}
	if err := x.authenticate(); err != nil {
		return err
	}
	if err := checkBodyHeaders(x.request); err != nil {
		return err
	}
	if err := x.enter(); err != nil {
		return err
	}
	body, err := x.readBody()
	if err != nil {
		return err
	}
	reply := x.MCP.Serve(x.ctx, &x.call, x.request.Header, body)
	if x.problem = reply.Problem; x.problem != nil {
		_, seconds := refuse.Explain(x.problem)
		x.retryAfter(seconds)
	}
	return x.sendJSON(reply.Status, reply.Body)
}

// checkSite refuses a request that a page of another site has made, directly or
// through a name of its own that resolves to this machine.
func (x *exchange) checkSite() error {
	public, _ := url.Parse(x.Settings.PublicURL)
	host := (&url.URL{Host: x.request.Host}).Hostname()
	_, notAddress := netip.ParseAddr(host)
	direct := notAddress == nil || strings.EqualFold(host, "localhost")
	if !direct && x.arrivedOnLoopback() && !x.proxied(host, public.Hostname()) {
		return refuse.With(http.StatusForbidden, "HOST_NOT_ALLOWED",
			"the Host header is not this server's name; behind a proxy, the operator sets EXACTLANE_PUBLIC_URL")
	}
	if x.request.Header["Origin"] == nil {
		return nil
	}
	origin := strings.ToLower(x.request.Header.Get("Origin"))
	own := direct && origin == "http://"+strings.ToLower(x.request.Host) || public.Host != "" && origin == public.Scheme+"://"+public.Host
	if !own && !slices.Contains(x.Settings.AllowedOrigins, origin) {
		return refuse.With(http.StatusForbidden, "ORIGIN_NOT_ALLOWED", "this Origin is not in EXACTLANE_ALLOWED_ORIGINS")
	}
	header := x.writer.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After, WWW-Authenticate")
	header.Set("Vary", "Origin")
	return nil
}

// proxied reports whether a foreign Host is the work of the operator's proxy.
// Without a public URL to compare with, a verified identity has to show that. A
// page could forge one from this machine, but its Origin would give it away.
func (x *exchange) proxied(host, publicHost string) bool {
	if publicHost == "" {
		return x.call.Client.Unverified == "" || x.Identity.KnowsSecret(x.request.Header)
	}
	return strings.EqualFold(host, publicHost) || x.Identity.KnowsSecret(x.request.Header)
}

func (x *exchange) arrivedOnLoopback() bool {
	local, ok := x.request.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ok && local.IP.IsLoopback()
}
