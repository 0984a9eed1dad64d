//go:build unix

package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/preflight/preflight/testvectors/oracle"
	"github.com/preflight/preflight/testvectors/testenv"
)

var npmPeers = []string{"jsoncompat", "json-schema-diff"}

// BenchmarkTablePeers prints the speed of a diff beside the peers', and who gets the known pairs right.
func BenchmarkTablePeers(b *testing.B) {
	all := workloads(b)[:3]
	processes := [][]string{{"Listing", "preflight diff", "oasdiff breaking", "Speed", "Preflight's peak", "oasdiff's peak"}}
	libraries := [][]string{append([]string{"Listing", "Changed schemas", "Preflight, whole diff"}, npmPeers...)}
	preflightInNode := inNode(b)
	for _, w := range all {
		label := w.name + ", " + kilobytes(len(w.snapshot))
		ours, theirs := preflightCommand(b, w, "diff"), oasdiffCommand(b, w.before, w.after)
		times := measure(5**cellTime, unlimited, func() { run(b, nil, ours...) }, func() { run(b, nil, theirs...) })
		processes = append(processes, []string{
			label, milliseconds(times[0]), milliseconds(times[1]), fmt.Sprintf("%.1fx", ratio(times[1], times[0])),
			peakMemory(b, ours), peakMemory(b, theirs),
		})
		questions := changedInputs(w)
		row := []string{label, strconv.Itoa(len(questions)), preflightInNode(w, "diff")}
		for _, peer := range npmPeers {
			_, took := askPeer(b, peer, questions)
			row = append(row, took)
		}
		libraries = append(libraries, row)
	}
	printTable("Milliseconds for a diff as a whole process, and peak resident memory", processes)
	printTable("Milliseconds inside Node; the peers get only the schemas that changed", libraries)
	printRightAnswers(b)
}

// peakMemory asks GNU time. A child of this process would report our own peak, which it inherits.
func peakMemory(b *testing.B, command []string) string {
	out := filepath.Join(b.TempDir(), "peak")
	if exec.Command("/usr/bin/time", "--version").Run() != nil {
		return "needs GNU time"
	}
	run(b, nil, append([]string{"/usr/bin/time", "--quiet", "--format=%M", "--output=" + out}, command...)...)
	kib, err := strconv.Atoi(strings.TrimSpace(string(testenv.Read(b, out))))
	must(b, err)
	return fmt.Sprintf("%.0f MB", float64(kib)*1024/1e6)
}

func changedInputs(w *workload) []object {
	var questions []object
	for i, tool := range w.before {
		if before, after := tool["inputSchema"], w.after[i]["inputSchema"]; !bytes.Equal(oracle.Encode(before), oracle.Encode(after)) {
			questions = append(questions, object{"sub": before, "super": after})
		}
	}
	return questions
}

// askPeer returns, for each question, whether sub lies within super; nil where the peer refused.
func askPeer(b *testing.B, peer string, questions []object) (answers []any, took string) {
	const patience = 40 * time.Second
	ctx, cancel := context.WithTimeout(b.Context(), patience)
	defer cancel()
	out, err := exec.CommandContext(ctx, testenv.Program(b, "node"), testenv.Root(b, "testvectors", "bench", "peers.mjs"),
		built(b, ".cache", "peers"), peer, writeFile(b, oracle.Encode(questions)), strconv.FormatInt(cellTime.Milliseconds(), 10)).Output()
	if ctx.Err() != nil {
		return nil, fmt.Sprintf("two runs take over %v", patience)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		b.Fatalf("%s: %v\n%.2000s", peer, err, exit.Stderr)
	}
	must(b, err)
	var result struct {
		Answers []any
		Took    string
	}
	must(b, json.Unmarshal(out, &result))
	duration, err := time.ParseDuration(result.Took)
	must(b, err)
	return result.Answers, milliseconds(duration)
}

func oasdiffCommand(b *testing.B, before, after []object) []string {
	return []string{
		built(b, ".cache", "peers", "oasdiff"), "breaking", "--allow-external-refs=false", "--fail-on", "WARN",
		writeFile(b, openAPI(before)), writeFile(b, openAPI(after)),
	}
}

var notInComponentName = regexp.MustCompile(`[^\w.-]`)

// openAPI wraps each tool as an operation: its arguments are the request, and its result the response.
func openAPI(tools []object) []byte {
	paths, components := object{}, object{}
	for _, tool := range tools {
		name := notInComponentName.ReplaceAllString(tool["name"].(string), "_")
		body := func(member string) object {
			return object{"application/json": object{"schema": hoist(components, name+"."+member, tool[member])}}
		}
		response := object{"description": "The result"}
		operation := object{"operationId": name, "description": tool["description"], "responses": object{"200": response}}
		if tool["inputSchema"] != nil {
			operation["requestBody"] = object{"required": true, "content": body("inputSchema")}
		}
		if tool["outputSchema"] != nil {
			response["content"] = body("outputSchema")
		}
		paths["/"+name] = object{"post": operation}
	}
	return oracle.Encode(object{"openapi": "3.1.0", "info": object{"title": "Tools", "version": "1"}, "paths": paths, "components": object{"schemas": components}})
}

// hoist moves the targets of a schema's references into components.
func hoist(components object, name string, root any) any {
	var rewrite func(schema any) any
	rewrite = func(schema any) any {
		return oracle.Edit(schema, func(node object) {
			for _, key := range []string{"$defs", "definitions", "$schema", "$id"} {
				delete(node, key)
			}
			ref, ok := node["$ref"].(string)
			if !ok {
				return
			}
			component := name + notInComponentName.ReplaceAllString(ref, "_")
			if node["$ref"] = "#/components/schemas/" + component; !oracle.Has(components, component) {
				components[component] = object{} // stands in while a recursive target is rewritten
				if target := oracle.Resolve(root, ref); target != nil {
					components[component] = rewrite(target)
				}
			}
		})
	}
	return rewrite(root)
}

func printRightAnswers(b *testing.B) {
	var questions []object
	var included []bool
	answers := map[string][]any{}
	for _, item := range oracle.AsArray(oracle.Decode(testenv.Read(b, testenv.Shared(b, "suites", "schema-pairs.json")))) {
		pair := oracle.AsObject(item)
		question, member := object{"sub": pair["before"], "super": pair["after"]}, fmt.Sprint(pair["side"], "Schema")
		if pair["side"] == "output" {
			question = object{"sub": pair["after"], "super": pair["before"]}
		}
		questions, included = append(questions, question), append(included, pair["breaking"] == false)
		oasdiff := oasdiffCommand(b, []object{{"name": "t", member: pair["before"]}}, []object{{"name": "t", member: pair["after"]}})
		answers["oasdiff"] = append(answers["oasdiff"], run(b, nil, append(oasdiff, "--flatten-allof")...) == 0)
		answers["Preflight"] = append(answers["Preflight"], askPreflight(b, question))
	}
	for _, peer := range npmPeers {
		answers[peer], _ = askPeer(b, peer, questions)
	}
	rows := [][]string{{"Program", "Right", "Missed breaks", "False alarms", "No answer"}}
	for _, program := range append([]string{"Preflight", "oasdiff"}, npmPeers...) {
		var right, missed, alarms int
		for i, answer := range answers[program] {
			switch answer {
			case included[i]:
				right++
			case true:
				missed++
			case false:
				alarms++
			}
		}
		rows = append(rows, []string{program, strconv.Itoa(right), strconv.Itoa(missed), strconv.Itoa(alarms), strconv.Itoa(len(included) - right - missed - alarms)})
	}
	printTable(fmt.Sprintf("Answers on %d schema changes whose effect is known", len(included)), rows)
}

func askPreflight(b *testing.B, question object) any {
	var answer struct{ Check struct{ Verdict string } }
	must(b, json.Unmarshal(mustCall(b, "check", oracle.Encode(object{
		"snapshot":     []any{object{"name": "t", "inputSchema": question["super"]}},
		"requirements": object{"required_tools": []any{object{"name": "t", "provided_input_schema": question["sub"]}}},
	})), &answer))
	return map[string]any{"PASS": true, "FAIL": false}[answer.Check.Verdict]
}
