package logbook

import (
	"bytes"
	"log/slog"
	"strconv"
	"strings"
	"testing"
)

func TestDerivedLoggersShareABookAndStillLog(t *testing.T) {
	var out bytes.Buffer
	logger := Wrap(slog.New(slog.NewTextHandler(&out, nil)))
	_, _, grown := Of(logger).Since(0)
	logger.With("world", "play").Warn("slow", "frame", 3)
	logger.Debug("below the level")

	<-grown
	records, next, _ := Of(logger.WithGroup("g")).Since(0)
	if next != 1 || records[0].Level != "WARN" || records[0].Text != "slow" || records[0].Detail != "world=play frame=3" {
		t.Errorf("records = %+v", records)
	}
	if !strings.Contains(out.String(), "msg=slow world=play") {
		t.Errorf("passed on %q", &out)
	}
}

func TestOnlyTheLatestRecordsAreKept(t *testing.T) {
	logger := Wrap(slog.New(slog.NewTextHandler(new(bytes.Buffer), nil)))
	for i := range Capacity + 5 {
		logger.Info(strconv.Itoa(i))
	}
	if records, _, _ := Of(logger).Since(0); len(records) != Capacity || records[0].Text != "5" {
		t.Errorf("%d records from %q", len(records), records[0].Text)
	}
}
