"""What failures print. The first group with a matching line gives the class, so causes come before their symptoms.

Signs are separated by ` | ` or a line end, and case is ignored. In a sign, `^` is the start of the line (indentation
aside), `$` its end, `#` a number above zero and `*` any text.
"""

from typing import NamedTuple

from jev_mcp.verdicts import FailureClass


class Signs(NamedTuple):
    failure_class: FailureClass
    proof: bool  # False: healthy output says this too, so it counts only in an error line or after a failing exit
    text: str


def says(failure_class: FailureClass, text: str) -> Signs:
    return Signs(failure_class, True, text)


def hints(failure_class: FailureClass, text: str) -> Signs:
    return Signs(failure_class, False, text)


SIGNS = (
    # The project's own modules: a wrong import, not a missing package.
    says("code_bug", """
        cannot find module '. | cannot find module ". | cannot find module '@/ | can't resolve '. | could not resolve ".
        failed to resolve import ". | importerror: cannot import name | attempted relative import
        import cycle not allowed
    """),
    says("user_error", """
        error: cannot find module '/ | module not found "/ | can't open file ' | : no module named *.__main__
    """),
    # Something to install, start or free first.
    says("environment", """
        : command not found | command not found: | sh: *: not found$ | is not recognized as an internal or external
        is not recognized as the name of a cmdlet | is not recognized as a name of a cmdlet | ^command '*' not found
        executable file not found | ^env: *: no such file | /env: *: no such file | bad interpreter | exec format error
        bin/*: no such file or directory$ | error: spawn * enoent | failed to spawn:
        could not determine executable to run | modulenotfounderror | : no module named | error: cannot find module
        error: cannot find package | err_module_not_found | cannot find module '*' or its corresponding
        cannot find module '*' from | cannot find type definition file | can't resolve ' | failed to resolve import
        cannot load such file | could not find gem | bundler::gemnotfound | can't locate * in @inc
        there is no package called | classnotfoundexception | noclassdeffounderror
        error while loading shared libraries | cannot open shared object file | library not loaded: | dll load failed
        version `glibc | .h: no such file or directory | .h' file not found | cannot find -l | library not found for
        linker `*` not found | could not find a package configuration file | ^could not find *(missing:
        no cmake_c*_compiler | not found in the pkg-config search path | pg_config executable not found
        microsoft visual c++ * is required | no required module provides package | missing go.sum entry
        updates to go.mod needed | go.mod requires go | inconsistent vendoring | does not match go tool version
        requires rustc | toolchain * is not installed | externally-managed-environment | requires a different python
        code eresolve | code ebadengine | resolutionimpossible | the engine "node" is incompatible
        err_pnpm_unsupported_engine | err_pnpm_outdated_lockfile | lockfile is frozen | node_module_version
        your ruby version is | unsupportedclassversionerror | unsupported class file major version | java_home is not
        unable to locate a java runtime | invalid target release | sdk location not found | no version is set for
        version `*' is not installed | executable doesn't exist at | invalid active developer path
        version solving failed | no solution found when resolving | unmet dependencies
        could not find a declaration file | cannot connect to the docker daemon | is the docker daemon running
        failed to connect to the docker api | address already in use | eaddrinuse | port is already allocated
        port # is already in use | no space left on device | enospc | disk quota exceeded | is the server running
        can't connect to local mysql | connection to the server * was refused | econnrefused 127. | econnrefused ::1
        connect to localhost port | connect to 127.0.0.1 port | could not connect to redis | can't reach database server
        please tell me who you are | unable to auto-detect email | gpg failed to sign | unable to locate credentials
        you must specify a region | environment variable not found | missing required environment variable
        could not locate executable | is not the tsc command | cannot open display | the input device is not a tty
        could not open a new tty | /dev/tty: device not configured | /dev/tty: no such device
        has not been booted with systemd | config files * are not trusted | dubious ownership
        in locally installed gems | ^run `bundle install` | error netsdk | run a nuget package restore
        found no nvidia driver | not compiled with cuda | plugins are not installed | ^error: module not installed
        backend initialization required | inconsistent dependency lock file | vendor/autoload.php): failed to open
        requires php extension | run "mix deps.get" | run 'pod install' | node_modules missing
        gyp err! find | ^configure: error: | no matching manifest for | envelope routines::unsupported
        did not initialize yet | only supports chrome version | run 'conda init'
    """),
    # A network or a sandbox that fails takes builds and tests down with it.
    says("transient", """
        could not resolve host | dial tcp: lookup | temporary failure in name resolution | temporary failure resolving
        tls handshake timeout | getaddrinfo eai_again | getaddrinfo enotfound | 502 bad gateway | 503 service
        504 gateway
    """),
    hints("permission", """
        socket: operation not permitted | bind: operation not permitted | connect: operation not permitted
        listen eperm | bind: permission denied | listen eacces | : read-only file system
        go-build*: operation not permitted
    """),
    # Compilers, type checkers, linters and test runners. They come early, since failing tests print all sorts.
    says("code_bug", """
        error ts# | error[e | error cs0 | error cs1 | error fs0 | error bc3 | error ng# | error c#:
        error: could not compile | :#:#: error | :#: error: | :#:#: fatal error
        :#:# - error | ^*.go:#:#: | ^vet: | [build failed] | ^e: *.kt | compilation error | compilation failed
        undefined reference to | undefined symbols for | ^syntaxerror | ^indentationerror | ^taberror
        parse error: syntax | ^failed to compile | ^type error: | transform failed with | build failed with # error
        (compileerror) | ^#:# *error * | problems (# error | problem (# error | ^found # error | ^would reformat
        code style issues found | ^*.py:#:#: e# | ^*.py:#:#: f# | ^*.py:#:#: w# | offenses detected | ^-- sc#
        ^# issues:$ | ^diff in *:$ | ^--- fail: | ^fail *.test. | ^fail *.spec. | ^(fail) | ^failed *:: | ^fail: test
        ^failed (failures= | ^not ok # | assertionerror | assertionfailederror | ^e *assert | assertion failed
        assertion `* failed | error: expect( | test result: failed | ^# failing$ | ^# fail$ | ^tests* # failed
        ^test files* # failed | there were failing tests | ^error: *test timed out | ^error: test timeout of
        exceeded timeout of # ms for a | panic: test timed out | there are test failures | examples, # failure
        tests, # failure | ^failures!$ | ^failed!*failed: | warning: data race
        .java:[# | ^php parse error | ^on *.tf line # | :#: * missing separator | ^[error] *.scala:#
        the following tests failed | ^[  failed  ] | assertions, # failures | ^*tests run: *failures: #
        .py:#:*: c0 | .py:#:*: e0 | .py:#:*: w0 | .py:#:*: r0
    """),
    # The command line itself.
    says("user_error", """
        syntax error near unexpected token | unexpected eof while looking for | sh: *syntax error | : bad substitution
        : parse error near | : no matches found: | : unmatched ' | : unmatched " | : event not found
        : ambiguous redirect | : unbound variable | : bad pattern: | : not a valid identifier
        : unary operator expected | : read-only variable: | error: unrecognized arguments
        error: the following arguments are required | error: argument *: invalid | : invalid option | : illegal option
        : unrecognized option | : unknown option | : bad option | ^unknown option | ^unknown flag | : unknown flag
        unknown shorthand flag | flag provided but not defined | flag needs an argument | : unknown switch
        : unknown command | ^unknown command | : no such option | ^no such option | : no such command
        : unexpected argument | ^unknown argument | : unknown argument | : unrecognized argument
        : unrecognized subcommand | option requires an argument | : missing operand | : missing file operand
        : missing argument | : missing option | required flag(s) | : required option
        required arguments were not provided | accepts * arg(s), received | ^try '* --help' for more
        : unknown primary or operator | : unknown predicate | paths must precede expression | ^sed: -e expression
        ^sed: #: " | ^awk: *syntax error | ^jq: error | ^jq: parse error | regex parse error | ^grep: unmatched
        ^grep: invalid | ^grep: *not balanced | unrecognized file type | ^unknown json field
        a parameter cannot be found that matches | error ts5023 | error ts5058 | error ts6053 | missing script:
        error: script not found | command "*" not found | no rule to make target | no makefile found
        justfile does not contain recipe | no task * found | task '*' not found in | unknown lifecycle phase
        no packages matched the filter | no projects matched the filters | no package found with name
        error: file or directory not found | ^error: not found: | ^no test files found | ^no tests found
        did not match any test files | no go files in | directory not found$ | go.mod file not found
        could not find `cargo.toml` | does not contain main module | could not read package.json
        no configuration file provided | no files matching the pattern | could not open requirements file
        does not appear to be a python project | did not match any packages | : -r not specified | are the same file
    """),
    # Git and the forges.
    says("permission", """
        permission denied (publickey | fatal: authentication failed | remote: permission to
        could not read username for | protected branch hook declined | remote: error: gh0 | not allowed to push
        refusing to allow a | write access to repository not granted | resource not accessible by
        ^to get started with github cli | host key verification failed | missing required scopes
        not been granted the required scopes
    """),
    says("transient", """
        index.lock': file exists | another git process seems | remote end hung up unexpectedly | error: rpc failed
        fatal: early eof | could not get lock | error acquiring the state lock | parallel golangci-lint is running
    """),
    says("user_error", """
        fatal: not a git repository | is not a git command | did not match any file | fatal: ambiguous argument
        fatal: bad revision | fatal: bad object | fatal: invalid | fatal: not a valid | fatal: needed a single revision
        fatal: * already exists | fatal: * is already checked out | fatal: * is already used by | has no upstream branch
        no upstream configured | there is no tracking information | error: src refspec | couldn't find remote ref
        does not appear to be a git repository | error: no such remote | ! [rejected] | updates were rejected
        would be overwritten by | ^conflict (*): | automatic merge failed | you have unmerged files
        error: could not apply | you have unstaged changes | need to specify how to reconcile
        not possible to fast-forward | is not fully merged | refusing to merge unrelated | not something we can merge
        paths are ignored by one of your | patch does not apply | fatal: path '*' | is outside repository
        error: branch '*' not found | fatal: no * in progress | fatal: bad source | not under version control
        no stash entries found | does not have any commits yet | ^no pull requests found | could not resolve to a
        a pull request for branch * already exists | no commits between | repository not found
    """),
    # Causes, wherever they surface.
    hints("transient", """
        rate limit | ratelimit | rate_limit | too many requests | toomanyrequests | throttlingexception | overloaded
    """),
    says("permission", """
        : permission denied | ] permission denied | : operation not permitted | ] operation not permitted | code eacces
        : read-only file system | ] read-only file system | ^access is denied | permission denied while trying
        sudo: a password is required | sudo: a terminal is required | is not in the sudoers | are you root?
        must be superuser | error from server (forbidden) | you must be logged in | access denied for user
        password authentication failed | pull access denied | requested access to the resource is denied
        is not authorized to perform | code eneedauth | code e401 | code e403 | code eotp | ^http/* 401 | ^http/* 403
        running scripts is disabled | noauth authentication
    """),
    hints("permission", """
        permission denied | permission_denied | permissionerror | eacces: | eperm: | operation not permitted
        access denied | accessdenied | access is denied | unauthorized | unauthenticated | forbidden | not authorized
        authorizationfailed | authentication failed | authentication required | requires authentication
        bad credentials | invalid credentials | invalid api key | invalid_api_key | incorrect api key | invalid token
        expiredtoken | token has expired | token expired | not logged in | login required | insufficient privilege
        insufficient permission | must be run as root | do not have permission | does not have permission
        must be owner of | http 401 | http 403 | error: 401 | error: 403 | status code 401 | status code 403
        status 401 | status 403 | invalidclienttokenid | authenticationerror | must be authenticated
        not authenticated | no basic auth credentials | please log in | please login | not permitted | requires root
    """),
    hints("environment", """
        connection refused | econnrefused | connectionrefused | couldn't connect to server | certificate verify failed
        self signed certificate | self-signed certificate | unable to get local issuer | signed by unknown authority
        certificate has expired | heap out of memory
    """),
    says("transient", """
        ^http/* 429 | ^http/* 500 | ^http/* 502 | ^http/* 503 | ^http/* 504 | ^command timed out | ^curl: (28)
        ^curl: (35) | ^curl: (52) | ^curl: (56) | ^curl: (18) | ^curl: (92) | ^killed$
    """),
    hints("transient", """
        timed out | etimedout | timeouterror | readtimeout | connecttimeout | i/o timeout | deadline exceeded
        timeout exceeded | econnreset | connection reset | connection closed | connection aborted | socket hang up
        broken pipe | eai_again | no such host | name or service not known | network is unreachable | no route to host
        network error | error connecting to | fetch failed | temporarily unavailable | service unavailable | bad gateway
        gateway timeout | internal server error | try again later | please try again | http 429 | http 50# | error: 429
        error: 50# | status code 429 | status code 50# | status 429 | status 50# | database is locked
        deadlock detected | lock wait timeout | resource busy | ebusy: | text file busy | too many connections
        too many clients | too many open files | oomkilled | cannot allocate memory | out of memory | signal: killed
        the database system is starting up | hash sum mismatch | being used by another process
        the object has been modified | another operation * in progress | incompleteread | leader changed
        please retry | retries exceeded
    """),
    hints("environment", """
        is not installed | not found in path | please install | is not running | environment variable | is not set
        not configured | missing *_url | missing *_key | missing *_token | unsupported platform | requires python
        requires node | database "*" does not exist | role "*" does not exist | unknown database | no such table
        relation "*" does not exist | pending migration | could not find `*`$ | try installing
    """),
    says("user_error", """
        no matching distribution found | code e404 | code etarget | code eusage | err_pnpm_fetch_404
        unable to locate package | no available formula | no matching package named | manifest unknown
        no such container | no such image | no such service | is already in use by container | invalid reference format
        error from server (notfound) | have a resource type | error from server (alreadyexists)
        syntax error at or near | error in your sql syntax | column * does not exist | no such column | ^http/* 400
        ^http/* 404 | ^http/* 405 | ^http/* 422 | ^curl: (3) | cannot find path ' | the system cannot find the
    """),
    # A program that crashed.
    says("code_bug", """
        ^typeerror | ^referenceerror | ^rangeerror | ^nameerror | ^attributeerror | ^keyerror | ^indexerror
        ^valueerror | ^zerodivisionerror | ^unboundlocalerror | ^recursionerror | ^notimplementederror | ^panic:
        panicked at | segmentation fault | addresssanitizer: | nullpointerexception | outofboundsexception
        classcastexception | nullreferenceexception | (nomethoderror) | (nameerror) | php fatal error
        all goroutines are asleep | ^# failed* in | == # failed | == # error | ^failed (errors= | ^fail$
        scannererror | parsererror | yamlexception | jsondecodeerror | tomldecodeerror
    """),
    says("environment", "_execute_child"),  # Python could not start a program
    hints("user_error", """
        no such file or directory | enoent | filenotfounderror | not a directory | is a directory | file exists
        directory not empty | no such process | ^usage: | not found | does not exist | already exists | invalid argument
        invalid value | bad request | is required | must be specified | cannot be used with | validation failed
        ^nothing to commit | ^no changes added to commit | : invalid number | does not look like a | no * target named
        error: cannot delete branch | error msb100 | did you mean | ^see '* --help' | ^run '* --help' | : not a valid
    """),
    # These say little, so they count only when no cause was named.
    says("code_bug", """
        ^runtimeerror | ^overflowerror | ^stopiteration | ^unicodedecodeerror | ^unicodeencodeerror
        illegalstateexception | illegalargumentexception | invalidoperationexception | (argumenterror)
        violates * constraint | constraint failed
    """),
    says("unknown", """
        ^traceback (most recent call last) | ^exception in thread | ^error: | ^fatal: | ^fatal error | ^npm err
        ^make*] error # | ^build failed | build failure | exited with code # | failed with exit code # | ^exit status #
        ^exit code # | ^error response from daemon | ^curl: (#) | error task failed | ^elifecycle
    """),
)  # fmt: skip

# What a status means when the output does not say.
EXIT_CODES: dict[int, FailureClass] = {
    64: "user_error",
    75: "transient",
    77: "permission",
    124: "transient",  # timeout(1)
    126: "permission",
    127: "environment",
    134: "code_bug",  # abort
    137: "transient",  # killed, mostly for memory
    139: "code_bug",  # segmentation fault
    143: "transient",
    9009: "environment",  # cmd.exe's 127
}
