//go:build ci

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// hospitalDay writes a workbook of 60,000 different notes of about 280 characters, with shared strings as Excel saves them.
func hospitalDay(t *testing.T) string {
	const note = "昨夜から咳が続いて眠れない。発熱あり。悪心・嘔吐なし。午前中に入浴し、午後は家族の面会があった。食事は全量を摂取し、内服も確認した。病棟内を歩いた。\n"
	f := excelize.NewFile()
	must(0, f.SetSheetRow("Sheet1", "A1", &[]string{"id", "text"}))
	for i := range 60_000 {
		id := fmt.Sprintf("%07d", i)
		must(0, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]string{id, strings.Repeat(note, 4) + id}))
	}
	path := filepath.Join(t.TempDir(), "notes.xlsx")
	must(0, f.SaveAs(path))
	return path
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

func TestADayOfNotesFitsInMemoryAndLeavesNoFile(t *testing.T) {
	notes, dir := hospitalDay(t), shortTempDir(t)
	args := []string{"run", "clinical", notes, "-o", "findings.xlsx"}

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		r := start(t, dir, args...)
		eventually(t, "a part of the workbook written", func() bool {
			if hasEnded(r.Process.Pid) {
				t.Fatalf("it ended first, with %v: %s", r.Wait(), &r.stderr)
			}
			files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", r.Process.Pid))
			for _, file := range files {
				target, _ := os.Readlink(file)
				if info, err := os.Stat(file); err == nil && strings.HasPrefix(target, dir) && info.Size() > 0 {
					return true
				}
			}
			return false
		})
		must(0, r.Process.Signal(signal))
		if err := r.Wait(); err == nil || len(must(os.ReadDir(dir))) > 0 {
			t.Fatalf("after %v it ended with %v, and left %v", signal, err, must(os.ReadDir(dir)))
		}
	}

	r := start(t, dir, args...)
	peaks := map[int]int{}
	for ; !hasEnded(r.Process.Pid); time.Sleep(20 * time.Millisecond) {
		for _, pid := range append(r.plugins(), r.Process.Pid) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may have ended
			if match := peakMemory.FindSubmatch(status); match != nil {
				peaks[pid] = must(strconv.Atoi(string(match[1]))) << 10
			}
		}
	}
	if err := r.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &r.stderr)
	}
	total := 0
	for _, peak := range peaks {
		total += peak
	}
	t.Logf("%d processes peaked at %d MB in all", len(peaks), total/1e6)
	if left := must(os.ReadDir(dir)); len(peaks) != 2 || total > 500e6 || len(left) != 1 {
		t.Errorf("want two processes, under 500 MB, and only the workbook; left %v", left)
	}
}
