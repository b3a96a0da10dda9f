package forgetest

import "strings"

type object = map[string]any

// A dialect is what differs between the two APIs.
type dialect struct {
	root, project, apiVariable, tokenVariable string
	// open is the state of an open issue, and pageSize the default of per_page.
	open     string
	pageSize int
	// self is the answer to /user, or nil where the token is no user's.
	self object
	// listsPullRequests says that they come among the issues.
	listsPullRequests bool
	routes            map[string]action
	issue             func(*Issue) object
	comment           func(Comment) object
	// change applies a request to an issue, and reports whether it was well formed.
	change func(*Issue, object) bool
}

var github = dialect{
	root: "/api/v3", project: "/repos/acme/shop", apiVariable: "GITHUB_API_URL", tokenVariable: "GITHUB_TOKEN",
	open: "open", pageSize: 30, listsPullRequests: true,
	routes: map[string]action{
		"GET /issues":                      (*Server).listIssues,
		"POST /issues":                     (*Server).createIssue,
		"PATCH /issues/{number}":           (*Server).editIssue,
		"GET /issues/{number}/comments":    (*Server).listComments,
		"POST /issues/{number}/comments":   (*Server).createComment,
		"PATCH /issues/comments/{comment}": (*Server).editComment,
	},
	issue: func(issue *Issue) object {
		answer := object{"id": 9000 + issue.Number, "number": issue.Number, "title": issue.Title, "body": issue.Body, "user": githubUser(issue.Foreign)}
		if issue.PullRequest {
			answer["pull_request"] = object{}
		}
		return answer
	},
	comment: func(comment Comment) object {
		return object{"id": comment.ID, "body": comment.Body, "user": githubUser(comment.Foreign)}
	},
	change: func(issue *Issue, request object) bool {
		setText(&issue.Title, request["title"])
		setText(&issue.Body, request["body"])
		issue.Open = issue.Open && request["state"] != "closed"
		labels, isList := request["labels"].([]any)
		for _, label := range labels {
			issue.Labels = append(issue.Labels, label.(string))
		}
		return isList || request["labels"] == nil
	},
}

var gitlab = dialect{
	root: "/api/v4", project: "/projects/acme%2Fshop", apiVariable: "CI_API_V4_URL", tokenVariable: "GITLAB_TOKEN",
	open: "opened", pageSize: 20, self: gitlabUser(false),
	routes: map[string]action{
		"GET /issues":                                  (*Server).listIssues,
		"POST /issues":                                 (*Server).createIssue,
		"PUT /issues/{number}":                         (*Server).editIssue,
		"POST /issues/{number}/notes":                  (*Server).createComment,
		"GET /merge_requests/{number}/notes":           (*Server).listComments,
		"POST /merge_requests/{number}/notes":          (*Server).createComment,
		"PUT /merge_requests/{number}/notes/{comment}": (*Server).editComment,
	},
	issue: func(issue *Issue) object {
		return object{"id": 9000 + issue.Number, "iid": issue.Number, "title": issue.Title, "description": issue.Body, "author": gitlabUser(issue.Foreign)}
	},
	comment: func(comment Comment) object {
		return object{"id": comment.ID, "body": comment.Body, "author": gitlabUser(comment.Foreign)}
	},
	change: func(issue *Issue, request object) bool {
		setText(&issue.Title, request["title"])
		setText(&issue.Body, request["description"])
		issue.Open = issue.Open && request["state_event"] != "close"
		labels, isText := request["labels"].(string)
		if isText {
			issue.Labels = strings.Split(labels, ",")
		}
		return isText || request["labels"] == nil
	},
}

func githubUser(foreign bool) object {
	if foreign {
		return object{"id": 2, "login": "visitor", "type": "User"}
	}
	return object{"id": 1, "login": "github-actions[bot]", "type": "Bot"}
}

func gitlabUser(foreign bool) object {
	if foreign {
		return object{"id": 2, "username": "visitor"}
	}
	return object{"id": 1, "username": "project_7_bot"}
}

func setText(field *string, value any) {
	if text, given := value.(string); given {
		*field = text
	}
}
