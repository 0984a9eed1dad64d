package settings

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

const minSecretLength = 32

func number(into *int64, least, most int64) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.ParseInt(text, 10, 64); err != nil || *into < least || *into > most {
			return fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
		}
		return nil
	}
}

func boolean(into *bool) func(string) error {
	return func(text string) (err error) {
		if *into, err = strconv.ParseBool(text); err != nil {
			return fmt.Errorf("%q is neither true nor false", text)
		}
		return nil
	}
}

func oneOf(into *string, choices ...string) func(string) error {
	return func(text string) error {
		for _, choice := range choices {
			if strings.EqualFold(text, choice) {
				*into = choice
				return nil
			}
		}
		return fmt.Errorf("%q is not one of %s", text, strings.Join(choices, ", "))
	}
}

func secret(into *string) func(string) error {
	return func(text string) error {
		if utf8.RuneCountInString(text) < minSecretLength {
			return fmt.Errorf("a secret needs at least %d characters; `openssl rand -hex 32` makes one", minSecretLength)
		}
		*into = text
		return nil
	}
}

func databaseURL(into *string) func(string) error {
	return func(text string) error {
		// The parser's own message would repeat the password.
		if u, err := url.Parse(text); err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" {
			return errors.New("not a postgres:// URL; leave it unset for SQLite")
		}
		*into = text
		return nil
	}
}

func webURL(into *string) func(string) error {
	return func(text string) error {
		u, err := url.Parse(text)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil ||
			strings.ContainsAny(text, "?#\"'<>\\ ") {
			return errors.New("not an http:// or https:// URL without credentials, query or fragment")
		}
		// Browsers spell an origin in lower case and without the default port.
		u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
		*into = strings.TrimRight(u.String(), "/")
		return nil
	}
}

func list(add func(string) error) func(string) error {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item == "" {
				continue
			}
			if err := add(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *Settings) addOrigin(text string) error {
	var origin string
	if webURL(&origin)(text) != nil || strings.Count(origin, "/") != 2 {
		return fmt.Errorf("%q is not an origin such as https://app.example.com", text)
	}
	s.AllowedOrigins = append(s.AllowedOrigins, origin)
	return nil
}

func (s *Settings) addProxy(text string) error {
	if strings.EqualFold(text, "cloudflare") {
		s.TrustCloudflare = true
		return nil
	}
	network, err := netip.ParsePrefix(text)
	if address, notAlone := netip.ParseAddr(text); notAlone == nil {
		network, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return fmt.Errorf("%q is not a CIDR range such as 127.0.0.1/32, an address, or the word cloudflare", text)
	}
	if network.Addr().Is4In6() && network.Bits() >= 96 {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-96)
	}
	s.TrustedProxies = append(s.TrustedProxies, network)
	return nil
}
