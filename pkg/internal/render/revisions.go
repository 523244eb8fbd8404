package render

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

const (
	digestDigits       = 12
	changeCauseColumns = 30
)

func revisionHeader(wide bool) []cell {
	header := cells(plain, "REVISION", "DESIRED", "CURRENT", "READY", "AGE", "IMAGES", "CHANGE-CAUSE")
	if wide {
		header = append(header, styled(plain, "OBJECT"))
	}
	return header
}

func revisionRow(revision api.Revision, wide bool, now time.Time) []cell {
	number := strconv.FormatInt(revision.Revision, 10)
	switch {
	case revision.IsCurrent:
		number += " (current)"
	case revision.Ready > 0 && revision.IsRollbackTarget:
		number += " (serving, previous)"
	case revision.Ready > 0:
		number += " (serving)"
	case revision.IsRollbackTarget:
		number += " (previous)"
	}
	row := cells(plain, number, countOf(&revision.Desired), countOf(&revision.Current), countOf(&revision.Ready), ageOf(revision.Created, now))
	if wide {
		return append(row, cells(plain, strings.Join(revision.Images, ","), revision.ChangeCause, revision.Name)...)
	}
	return append(row, styled(plain, shortImages(revision.Images)), cell{text: shorten(Escape(revision.ChangeCause), changeCauseColumns)})
}

// shortImages drops the registry and most of a digest: revisions differ in the name and the tag.
func shortImages(images []string) string {
	short := make([]string, len(images))
	for i, image := range images {
		short[i] = path.Base(image)
		if name, digest, ok := strings.Cut(short[i], "@sha256:"); ok {
			short[i] = name + "@" + digest[:min(len(digest), digestDigits)]
		}
	}
	return strings.Join(short, ",")
}
