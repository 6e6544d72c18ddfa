package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/report"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// differ is one run of diff, over one schema or several.
type differ struct {
	app // a copy, whose stdout may be turned aside
	diffFlags
	waivers  []compat.Waiver
	findings []*compat.Finding // of all schemas so far
	partial  bool              // a schema had errors, so its findings are not known
}

func newDiffer(a *app, f diffFlags) (*differ, error) {
	d := &differ{app: *a, diffFlags: f}
	for _, text := range f.allow {
		waiver, err := compat.ParseWaiver(text)
		if err != nil {
			return nil, usagef("--allow: %w", err)
		}
		d.waivers = append(d.waivers, waiver)
	}
	return d, nil
}

// compare prints the report on one schema, or its errors.
func (d *differ) compare(p pair) error {
	review := report.Report{IsNew: p.old == nil, IsGone: p.new == nil, FailOn: compat.Wire}
	if d.failOn == "api" {
		review.FailOn = compat.API
	}
	var diags diag.List
	review.Findings = d.changes(p, &diags)
	if diags.Errors() > 0 {
		d.partial = true
		return d.reportAs(d.format, &diags)
	}
	d.stdout.Flush()
	d.printDiagnostics(diags.All())
	review.Old, review.New = cmp.Or(p.old, p.new).name, cmp.Or(p.new, p.old).name
	compat.Waive(review.Findings, d.waivers)
	d.findings = append(d.findings, review.Findings...)
	if err := diffFormats[d.format](review, d.stdout); err != nil {
		return err
	}
	if review.Failed() {
		return errReported
	}
	return nil
}

func (d *differ) changes(p pair, diags *diag.List) []*compat.Finding {
	if p.new == nil && p.old.err == nil {
		at := diag.Pos{File: diag.NewFile(d.config, ""), Line: 1, Col: 1}
		return []*compat.Finding{compat.Removed(cmp.Or(p.old.protocol(), p.old.path), p.old.declaration().Pos, at)}
	}
	var old, new *model.Schema
	if p.new != nil {
		new = p.new.load(diags)
	}
	if p.old != nil && (d.against == "" || diags.Errors() == 0) {
		var own diag.List // its warnings are of no use now
		old = p.old.load(&own)
		diags.Add(slices.DeleteFunc(own.All(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...)
	}
	if old == nil || new == nil {
		return nil
	}
	return compat.Compare(old, new)
}

// pairFile finds the past of a file that was named on the command line: its own, or that of its protocol in the config.
func (d *differ) pairFile(file string) pair {
	h, new := newHistory(d.against, func(string) {}), presentRevision(file)
	old := h.file(file)
	if old == nil {
		old = new.counterpart(h.project(d.config, &diag.List{}), nil) // there need be no config
	}
	return pair{old, new}
}

// compareProject compares every schema, also after one has failed.
func (d *differ) compareProject() error {
	pairs, err := d.projectPairs()
	if err != nil {
		d.partial = true
		return err
	}
	if d.format == "json" {
		return d.compareAsOneDocument(pairs)
	}
	var result error
	for i, p := range pairs {
		if i > 0 && d.format == "markdown" {
			d.write([]byte("\n"))
		}
		result = errors.Join(result, d.compare(p))
	}
	return result
}

func (d *differ) projectPairs() (pairs []pair, err error) {
	if len(d.schemas) > 0 {
		for _, file := range distinct(d.schemas) {
			pairs = append(pairs, d.pairFile(file))
		}
		return pairs, nil
	}
	var diags diag.List
	outputs, err := loadConfig(d.config, &diags)
	if err != nil {
		return nil, err
	}
	var olds, news []*revision
	h := newHistory(d.against, d.warn)
	if diags.Errors() == 0 {
		olds = h.project(d.config, &diags)
	}
	if diags.Errors() > 0 {
		return nil, d.reportAs(d.format, &diags)
	}
	var named []string
	for _, o := range outputs {
		named = append(named, o.Schema)
	}
	for _, arg := range distinct(named) {
		news = append(news, presentRevision(arg))
	}
	pairs = pairProject(olds, news, h)
	if len(pairs) == 0 {
		d.warn(d.config + " names only built-in schemas, so nothing was compared")
	}
	return pairs, nil
}

func distinct(names []string) (first []string) {
	for _, name := range names {
		if !slices.Contains(first, name) {
			first = append(first, name)
		}
	}
	return first
}

func (d *differ) compareAsOneDocument(pairs []pair) (result error) {
	stdout, documents := d.stdout, []json.RawMessage{}
	for _, p := range pairs {
		var document bytes.Buffer
		d.stdout = bufio.NewWriter(&document)
		result = errors.Join(result, d.compare(p))
		d.stdout.Flush()
		documents = append(documents, document.Bytes())
	}
	d.stdout = stdout
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return errors.Join(result, encoder.Encode(struct {
		Failed  bool              `json:"failed"`
		Schemas []json.RawMessage `json:"schemas"`
	}{result != nil, documents}))
}

func (d *differ) warnOfUnusedWaivers() {
	if d.partial {
		return
	}
	for _, waiver := range compat.Waive(d.findings, d.waivers) {
		var names []string
		for _, f := range d.findings {
			if f.Rule == waiver.Rule && !f.Waived {
				names = append(names, strings.Join(f.Names(), " with "))
			}
		}
		message := fmt.Sprintf("--allow %s matches nothing", waiver)
		if len(names) > 0 {
			message += "; the rule has findings for " + prose.Series(slices.Compact(names))
		}
		d.warn(message)
	}
}

func (d *differ) warn(message string) {
	if d.format == "github" {
		d.write([]byte(diag.Annotation("warning", diag.Pos{}, "pktgen diff", diag.Printable(message))))
		return
	}
	d.stdout.Flush()
	fmt.Fprintln(d.stderr, "pktgen: warning:", diag.Printable(message))
}
