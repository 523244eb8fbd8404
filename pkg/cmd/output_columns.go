package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const (
	formatColumns     = "custom-columns"
	formatColumnsFile = "custom-columns-file"
	noValue           = "<none>"
)

// customColumns is kubectl's format of that name. kubectl's own printer would link all of
// `kubectl get`, and it lets most control characters through.
type customColumns struct {
	headers []string
	paths   []*jsonpath.JSONPath
	table   *render.Columns
}

func parseColumns(format, argument string) (*customColumns, error) {
	if argument == "" {
		return nil, errors.New("name the columns, as in -o custom-columns=NAME:.target.name,READY:.replicas.ready")
	}
	split := splitColumns
	if format == formatColumnsFile {
		split = readColumns
	}
	headers, paths, err := split(argument)
	if err != nil {
		return nil, err
	}
	return columnsFor(headers, paths)
}

func columnsFor(headers, paths []string) (*customColumns, error) {
	columns := &customColumns{headers: headers}
	for i, path := range paths {
		parser := jsonpath.New(headers[i]).AllowMissingKeys(true)
		bare := strings.TrimPrefix(strings.TrimSuffix(strings.TrimPrefix(path, "{"), "}"), ".")
		if err := parser.Parse("{." + bare + "}"); err != nil {
			return nil, fmt.Errorf("column %s: %w", headers[i], err)
		}
		columns.paths = append(columns.paths, parser)
	}
	return columns, nil
}

func splitColumns(spec string) (headers, paths []string, err error) {
	for column := range strings.SplitSeq(spec, ",") {
		header, path, ok := strings.Cut(column, ":")
		if !ok {
			return nil, nil, fmt.Errorf("the column %q must have the form HEADER:.json.path", column)
		}
		headers, paths = append(headers, header), append(paths, path)
	}
	return headers, paths, nil
}

func readColumns(file string) (headers, paths []string, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(string(text), "\uFEFF"), "\n")
	if headers, paths = strings.Fields(first), strings.Fields(rest); len(headers) == 0 || len(headers) != len(paths) {
		return nil, nil, fmt.Errorf("%s must have a line of headers, and a line with a path for each", file)
	}
	return headers, paths, nil
}

func (c *customColumns) print(w io.Writer, reports []api.ReplicaReport, noHeaders bool) error {
	var rows [][]string
	if c.table == nil {
		c.table = new(render.Columns)
		if !noHeaders {
			rows = append(rows, c.headers)
		}
	}
	for i := range reports {
		row, err := c.row(&reports[i])
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	return c.table.Print(w, rows)
}

func (c *customColumns) row(report *api.ReplicaReport) ([]string, error) {
	fields, err := toFields(report)
	if err != nil {
		return nil, err
	}
	row := make([]string, len(c.paths))
	for i, path := range c.paths {
		results, err := path.FindResults(fields)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.headers[i], err)
		}
		var values []string
		for _, result := range results {
			for _, value := range result {
				values = append(values, fmt.Sprint(value.Interface()))
			}
		}
		row[i] = cmp.Or(strings.Join(values, ","), noValue)
	}
	return row, nil
}
