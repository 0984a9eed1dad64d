package settings

import (
	"strings"
	"testing"

	"github.com/preflight/preflight/testvectors/testenv"
)

func TestEverySettingIsDocumentedWithItsDefault(t *testing.T) {
	page := string(testenv.Read(t, testenv.Root(t, "docs", "operating.md")))
	for _, v := range new(Settings).variables() {
		row := "| `" + prefix + v.name + "` |"
		if v.fallback != "" && v.name != "MAX_EVALUATIONS" {
			row += " `" + v.fallback + "`"
		}
		if !strings.Contains(page, row) {
			t.Errorf("no row starts with %s", row)
		}
	}
}

func TestListsAndURLsAreReadAsPeopleWriteThem(t *testing.T) {
	s, err := Load([]string{
		"EXACTLANE_TRUSTED_PROXIES= 10.1.2.3/8, ::1 ,::ffff:192.0.2.0/120,", "EXACTLANE_PUBLIC_URL=HTTPS://Example.com:443/preflight/\r", "HOME=/",
	})
	if err != nil {
		t.Fatal(err)
	}
	var proxies []string
	for _, network := range s.TrustedProxies {
		proxies = append(proxies, network.Masked().String())
	}
	if got := strings.Join(proxies, " "); got != "10.0.0.0/8 ::1/128 192.0.2.0/24" || s.PublicURL != "https://example.com/preflight" || s.Unknown != nil {
		t.Errorf("proxies %s, URL %s, unknown %v", got, s.PublicURL, s.Unknown)
	}
}

func TestAllWrongSettingsAreNamedAtOnce(t *testing.T) {
	_, err := Load([]string{"EXACTLANE_SWEEP_SECONDS=soon", "EXACTLANE_ANONYMOUS_CHECKS=maybe"})
	if err == nil || !strings.Contains(err.Error(), "SWEEP_SECONDS") || !strings.Contains(err.Error(), "ANONYMOUS_CHECKS") {
		t.Errorf("got %v", err)
	}
}
