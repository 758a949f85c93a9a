package webgame

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
)

func serve(t *testing.T, page Page) *Server {
	t.Helper()
	s, err := Serve("", t.TempDir(), page)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	publish(t, s, "first")
	return s
}

func publish(t *testing.T, s *Server, program string) {
	t.Helper()
	if err := s.Publish(fstest.MapFS{Program: {Data: []byte(program)}, Runtime: {Data: []byte("go")}, "notes.txt": {Data: []byte("private")}}); err != nil {
		t.Fatal(err)
	}
}

func request(t *testing.T, method, url, host string) *http.Response {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	r.Host = host
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func TestOnlyTheBuildIsServedAndOnlyWithTheToken(t *testing.T) {
	s := serve(t, Page{})
	if s.Public || !strings.HasPrefix(s.URL, "http://127.0.0.1:") {
		t.Errorf("it listens at %s", s.URL)
	}
	root := strings.TrimSuffix(s.URL, s.guard.Token+"/")
	for _, c := range []struct {
		method, url, host string
		want              int
	}{
		{"GET", s.URL + Program, "", 200},
		{"GET", s.URL + "game.js", "localhost:1", 200},
		{"GET", strings.TrimSuffix(s.URL, "/"), "", 200},
		{"GET", root + Program, "", 403},
		{"GET", s.URL, "game.example", 403},
		{"PUT", s.URL + Program, "", 405},
		{"GET", s.URL + "notes.txt", "", 404},
		{"GET", s.URL + "../server.go", "", 404},
	} {
		if got := request(t, c.method, c.url, c.host).StatusCode; got != c.want {
			t.Errorf("%s %s for %q gives %d, want %d", c.method, c.url, c.host, got, c.want)
		}
	}
}

func TestNamesAndFlagsStayText(t *testing.T) {
	s := serve(t, Page{Title: "</title><b>", Flags: []string{"--regset=/A=</script><b>"}})
	page, _ := io.ReadAll(request(t, "GET", s.URL, "").Body)
	if text := string(page); strings.Contains(text, "<b>") || !strings.Contains(text, `["--regset=/A=\u003c/script\u003e\u003cb\u003e"]`) {
		t.Errorf("the page is:\n%s", page)
	}
}

func TestPagesHearOfEachBuild(t *testing.T) {
	s := serve(t, Page{})
	events := bufio.NewScanner(request(t, "GET", s.URL+"events", "").Body)
	expect := func(want, program string) {
		t.Helper()
		events.Scan()
		got := events.Text()
		events.Scan()
		served, _ := io.ReadAll(request(t, "GET", s.URL+Program, "").Body)
		if got != "data: "+want || string(served) != program {
			t.Errorf("got %s and %q, want %s and %q", got, served, want, program)
		}
	}
	expect(`{"version":2,"error":""}`, "first")
	s.Fail("a\nb")
	expect(`{"version":2,"error":"a\nb"}`, "first")
	publish(t, s, "second")
	expect(`{"version":3,"error":""}`, "second")
}

func TestAProjectKeepsItsPort(t *testing.T) {
	project := t.TempDir()
	var ports []string
	for range 2 {
		s, err := Serve("", project, Page{})
		if err != nil {
			t.Fatal(err)
		}
		request(t, "GET", s.URL, "") // so that it is serving, and Close frees the port at once
		ports = append(ports, strings.TrimSuffix(s.URL, s.guard.Token+"/"))
		s.Close()
	}
	if ports[0] != ports[1] {
		t.Errorf("it was at %q", ports)
	}
}
