package settings

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// FillSecrets takes each secret that the environment left unset from the data
// folder, generating it the first time. It returns the path of the bootstrap
// token, or "" if the environment gave it.
func (s *Settings) FillSecrets(dataDir string) (tokenFile string, err error) {
	if s.BootstrapToken == "" {
		tokenFile = filepath.Join(dataDir, "bootstrap-token")
		if err := keptSecret(tokenFile, &s.BootstrapToken); err != nil {
			return "", err
		}
	}
	if s.ServerSecret == "" {
		err = keptSecret(filepath.Join(dataDir, "server-secret"), &s.ServerSecret)
	}
	return tokenFile, err
}

func keptSecret(path string, into *string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		// A link never replaces, so two first starts agree on one secret.
		if err = writeWhole(path, rand.Text()+rand.Text()+"\n", os.Link); err == nil || errors.Is(err, fs.ErrExist) {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return err
	}
	if err := secret(into)(strings.TrimSpace(string(text))); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// ReplaceFile puts text at path, for the owner alone. A crash leaves the old
// content or the new, never a part.
func ReplaceFile(path, text string) error { return writeWhole(path, text, os.Rename) }

func writeWhole(path, text string, publish func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return publish(file.Name(), path)
}
