// Package identity decides which client a request comes from. It believes one
// configured header, and only from a trusted proxy.
package identity

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/preflight/preflight/hostserver/internal/settings"
)

const secretHeader = "Preflight-Proxy-Secret"

// A Client is who sent a request, as far as that can be told.
type Client struct {
	// Group is the address that limits count against: the verified client's if
	// there is one, else the peer's. IPv6 addresses are cut to their /64.
	Group netip.Addr
	// Unverified says why the request has no identity, without naming an
	// address. It is empty if the request has one.
	Unverified string
}

// A Resolver applies the trust settings. It is safe for concurrent use.
type Resolver struct {
	settings   *settings.Settings
	cloudflare atomic.Pointer[[]netip.Prefix]
}

// NewResolver returns a Resolver that does not know Cloudflare's ranges yet.
func NewResolver(s *settings.Settings) *Resolver {
	r := &Resolver{settings: s}
	r.cloudflare.Store(new([]netip.Prefix))
	return r
}

// Client returns the sender of a request.
func (r *Resolver) Client(request *http.Request) Client {
	socket, _ := netip.ParseAddrPort(request.RemoteAddr)
	peer := socket.Addr().Unmap().WithZone("")
	address, cause := r.verify(peer, request.Header)
	if cause != "" {
		address = peer
	}
	if address.Is6() {
		address = netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return Client{Group: address, Unverified: cause}
}

// KnowsSecret reports whether a proxy secret is set and the request carries it.
func (r *Resolver) KnowsSecret(header http.Header) bool {
	sent := header.Values(secretHeader)
	return r.settings.ProxySecret != "" && len(sent) == 1 &&
		subtle.ConstantTimeCompare([]byte(sent[0]), []byte(r.settings.ProxySecret)) == 1
}

func (r *Resolver) verify(peer netip.Addr, header http.Header) (address netip.Addr, cause string) {
	holdsPeer := func(network netip.Prefix) bool { return network.Contains(peer) }
	name := r.settings.ClientIPHeader
	switch {
	case len(r.settings.TrustedProxies) == 0 && !r.settings.TrustCloudflare:
		return address, "EXACTLANE_TRUSTED_PROXIES is not set"
	case !slices.ContainsFunc(r.settings.TrustedProxies, holdsPeer) && !slices.ContainsFunc(*r.cloudflare.Load(), holdsPeer):
		return address, "the peer is not a trusted proxy"
	case r.settings.ProxySecret != "" && !r.KnowsSecret(header):
		return address, secretHeader + " is missing or wrong"
	}
	values := header.Values(name)
	switch {
	case len(values) == 0:
		return address, name + " is missing"
	case len(values) > 1 || strings.Contains(values[0], ","):
		return address, name + " holds more than one address"
	}
	address, err := netip.ParseAddr(values[0])
	switch {
	case err != nil || address.Zone() != "" || address.Unmap().IsUnspecified():
		return address, name + " is not a client's IP address"
	case address == netip.MustParseAddr("2a06:98c0:3600::103"):
		return address, name + " holds the address that all Cloudflare Workers share"
	}
	return address.Unmap(), ""
}
