package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxBody = 65536

// An action answers one route. request is its JSON body.
type action func(s *Server, w http.ResponseWriter, r *http.Request, request object)

func (s *Server) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		if s.dialect.self == nil {
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		answer(w, http.StatusOK, s.dialect.self)
	})
	for route, act := range s.dialect.routes {
		method, path, _ := strings.Cut(route, " ")
		routes.HandleFunc(method+" "+s.dialect.project+path, func(w http.ResponseWriter, r *http.Request) {
			if request, admitted := s.admit(w, r); admitted {
				act(s, w, r, request)
			}
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.requests++
		index := slices.IndexFunc(s.faults, func(fault Fault) bool { return fault.Method == r.Method })
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		case index < 0:
			routes.ServeHTTP(w, r)
		default:
			fault := s.faults[index]
			s.faults = slices.Delete(s.faults, index, index+1)
			if fault.TakesEffect {
				routes.ServeHTTP(httptest.NewRecorder(), r)
			}
			for name, value := range fault.Header {
				w.Header().Set(name, value)
			}
			refuse(w, fault.Status, fault.Message)
		}
	})
}

// admit checks a request that writes, and returns its body.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) (request object, admitted bool) {
	switch {
	case r.Method == http.MethodGet:
		return nil, true
	case s.readOnly:
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	case json.NewDecoder(r.Body).Decode(&request) != nil:
		refuse(w, http.StatusBadRequest, "Problems parsing JSON")
	case utf8.RuneCountInString(fmt.Sprint(request["body"])) > maxBody:
		refuse(w, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
	default:
		s.writes++
		return request, true
	}
	return nil, false
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request, _ object) {
	query := r.URL.Query()
	var listed []object
	for _, issue := range slices.Backward(s.issues) {
		switch {
		case query.Get("state") == s.dialect.open && !issue.Open:
		case query.Get("scope") == "created_by_me" && issue.Foreign:
		case issue.PullRequest && !s.dialect.listsPullRequests:
		default:
			listed = append(listed, s.dialect.issue(issue))
		}
	}
	s.page(w, r, listed)
}

func (s *Server) createIssue(w http.ResponseWriter, _ *http.Request, request object) {
	issue := Issue{Open: true}
	if !s.dialect.change(&issue, request) || issue.Title == "" {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return
	}
	answer(w, http.StatusCreated, s.dialect.issue(s.add(issue)))
}

func (s *Server) editIssue(w http.ResponseWriter, r *http.Request, request object) {
	if issue := s.find(w, r); issue != nil {
		s.dialect.change(issue, request)
		answer(w, http.StatusOK, s.dialect.issue(issue))
	}
}

func (s *Server) listComments(w http.ResponseWriter, r *http.Request, _ object) {
	if issue := s.find(w, r); issue != nil {
		var listed []object
		for _, comment := range issue.Comments {
			listed = append(listed, s.dialect.comment(comment))
		}
		s.page(w, r, listed)
	}
}

func (s *Server) createComment(w http.ResponseWriter, r *http.Request, request object) {
	if issue := s.find(w, r); issue != nil {
		s.comments++
		comment := Comment{ID: s.comments}
		setText(&comment.Body, request["body"])
		issue.Comments = append(issue.Comments, comment)
		answer(w, http.StatusCreated, s.dialect.comment(comment))
	}
}

func (s *Server) editComment(w http.ResponseWriter, r *http.Request, request object) {
	for _, issue := range s.issues {
		for i, comment := range issue.Comments {
			if strconv.Itoa(comment.ID) == r.PathValue("comment") {
				setText(&issue.Comments[i].Body, request["body"])
				answer(w, http.StatusOK, s.dialect.comment(issue.Comments[i]))
				return
			}
		}
	}
	refuse(w, http.StatusNotFound, "Not Found")
}

// find returns the issue that a path names, or answers that there is none.
func (s *Server) find(w http.ResponseWriter, r *http.Request) *Issue {
	number, _ := strconv.Atoi(r.PathValue("number"))
	if number < 1 || number > len(s.issues) {
		refuse(w, http.StatusNotFound, "Not Found")
		return nil
	}
	return s.issues[number-1]
}

// page answers with one page of a list, and links to the next.
func (s *Server) page(w http.ResponseWriter, r *http.Request, all []object) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	number, _ := strconv.Atoi(query.Get("page"))
	size, number = min(cmp.Or(size, s.dialect.pageSize), 100), max(number, 1)
	if number*size < len(all) {
		link := func(page int, relation string) string {
			query.Set("page", strconv.Itoa(page))
			return fmt.Sprintf(`<%s%s?%s>; rel="%s"`, s.URL, r.URL.EscapedPath(), query.Encode(), relation)
		}
		w.Header().Set("Link", link(1, "first")+", "+link(number+1, "next"))
	}
	answer(w, http.StatusOK, append([]object{}, all[min((number-1)*size, len(all)):min(number*size, len(all))]...))
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": message})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has gone needs no answer.
	_ = json.NewEncoder(w).Encode(body)
}
