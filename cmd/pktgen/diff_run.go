package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/compat/report"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/project/source"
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
func (d *differ) compare(oldArg, newArg string) error {
	review := report.Report{New: newArg, FailOn: compat.Wire}
	if d.failOn == "api" {
		review.FailOn = compat.API
	}
	var diags diag.List
	new := loadNew(newArg, &diags)
	var old *model.Schema
	if d.against == "" || new != nil {
		old = loadOld(&review, oldArg, d.against, &diags)
	}
	if diags.Errors() > 0 {
		d.partial = true
		return d.reportAs(d.format, &diags)
	}
	d.stdout.Flush()
	d.printDiagnostics(diags.All())
	if old != nil {
		review.Findings = compat.Compare(old, new)
		compat.Waive(review.Findings, d.waivers)
		d.findings = append(d.findings, review.Findings...)
	}
	if err := diffFormats[d.format](review, d.stdout); err != nil {
		return err
	}
	if review.Failed() {
		return errReported
	}
	return nil
}

// compareProject compares every schema file, also after one has failed.
func (d *differ) compareProject() error {
	files, err := d.projectFiles()
	if err != nil {
		d.partial = true
		return err
	}
	if d.format == "json" {
		return d.compareAsOneDocument(files)
	}
	var result error
	for i, file := range files {
		if i > 0 && d.format == "markdown" {
			d.write([]byte("\n"))
		}
		result = errors.Join(result, d.compare(file, file))
	}
	return result
}

// projectFiles leaves out the built-in schemas, which no commit of the project changes.
func (d *differ) projectFiles() (files []string, err error) {
	named := d.schemas
	if len(named) == 0 {
		var diags diag.List
		outputs, err := loadConfig(d.config, &diags)
		if err != nil {
			return nil, err
		}
		if diags.Errors() > 0 {
			return nil, d.reportAs(d.format, &diags)
		}
		for _, o := range outputs {
			named = append(named, o.Schema)
		}
	}
	for _, name := range named {
		if source.IsPath(name) && !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	if len(files) == 0 {
		d.warn(d.config + " names only built-in schemas, so nothing was compared")
	}
	return files, nil
}

func (d *differ) compareAsOneDocument(files []string) (result error) {
	stdout, documents := d.stdout, []json.RawMessage{}
	for _, file := range files {
		var document bytes.Buffer
		d.stdout = bufio.NewWriter(&document)
		result = errors.Join(result, d.compare(file, file))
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

// loadNew passes over failing examples: a change to the wire breaks them, and that change is what was asked for.
func loadNew(arg string, diags *diag.List) *model.Schema {
	data, err := source.Read(arg)
	if err != nil {
		diags.Errorf(diag.Pos{}, "%v", err)
		return nil
	}
	return check.Options{Import: source.Importer(source.ReadImport), LayoutOnly: true}.Schema(arg, data, diags)
}

// loadOld returns the old schema, or nil if there is none or it has errors. Its warnings are of no use now.
func loadOld(review *report.Report, arg, against string, diags *diag.List) *model.Schema {
	var data []byte
	var err error
	options := check.Options{Import: source.Importer(source.ReadImport), LayoutOnly: true}
	if against == "" {
		review.Old = arg
		data, err = source.Read(arg)
	} else {
		var past *snapshot
		past, review.Old, data, err = readAtCommit(arg, against)
		review.IsNew, options.Import = review.Old == "", past.importFile
	}
	if err != nil {
		diags.Errorf(diag.Pos{}, "%v", err)
	}
	if err != nil || review.IsNew {
		return nil
	}
	var own diag.List
	old := options.Schema(review.Old, data, &own)
	diags.Add(slices.DeleteFunc(own.All(), func(d diag.Diagnostic) bool { return d.Severity != diag.Error })...)
	return old
}
