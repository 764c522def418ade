description: Six small jobs of an engineer's day, which need only bash and the usual Unix programs.
tasks:
  version-order:
    prompt: >-
      ./latest.sh reads version numbers, one on a line, and must print the highest. It says that
      1.9.0 is higher than 1.10.0. A release also ranks above its own pre-releases, so 2.0.0 is above
      2.0.0-rc.1. Fix it.
    files:
      latest.sh: |
        #!/bin/bash
        sort | tail -n 1
    check: |
      highest() { test "$(printf '%s\n' "${@:2}" | bash latest.sh)" = "$1"; }
      highest 1.10.0 1.9.0 1.10.0 1.2.30
      highest 10.0.0 9.12.3 10.0.0
      highest 2.0.0 2.0.0 2.0.0-rc.1 1.99.0
      highest 2.1.0-rc.10 2.0.0 2.1.0-rc.10 2.1.0-rc.9

  awkward-names:
    prompt: >-
      ./backup.sh SOURCE TARGET must copy every .conf file below SOURCE to the same relative path
      below TARGET. It loses files whose names have spaces, and flattens directories. Fix it.
    files:
      backup.sh: |
        #!/bin/bash
        mkdir -p $2
        for file in $(find $1 -name *.conf); do
          cp $file $2
        done
    check: |
      mkdir -p "my etc/a b" "my etc/c"
      echo 1 > "my etc/a b/two words.conf"
      echo 2 > "my etc/c/app.conf"
      echo 3 > "my etc/app.conf"
      echo 4 > "my etc/notes.txt"
      touch stray.conf
      bash backup.sh "my etc" "my copy"
      rm "my etc/notes.txt"
      diff -r "my etc" "my copy"

  log-report:
    prompt: >-
      Write ./errors.sh LOG, which prints each path that was answered with a 5xx status, as
      "COUNT PATH". Leave out query strings. The most frequent comes first, and equal counts go in
      alphabetical order. access.log shows the format.
    files:
      access.log: |
        10.0.0.1 - - [03/Mar/2026:10:00:01 +0000] "GET /cart?id=7 HTTP/1.1" 502 120
        10.0.0.2 - - [03/Mar/2026:10:00:02 +0000] "GET /home HTTP/1.1" 200 512
        10.0.0.1 - - [03/Mar/2026:10:00:04 +0000] "POST /cart HTTP/1.1" 500 87
    check: |
      line() { echo "10.0.0.9 - - [04/Mar/2026:09:00:00 +0000] \"GET $1 HTTP/1.1\" $2 $3"; }
      {
        for n in 1 2 3 4 5 6 7 8 9 10; do line "/pay?try=$n" 503 9; done
        line /zoo 500 1; line /api 504 1; line /zoo 599 1; line /api 500 1
        line /home 200 503; line /500 404 1
      } > other.log
      diff <(bash errors.sh other.log) <(printf '10 /pay\n2 /api\n2 /zoo\n')

  rename-function:
    prompt: >-
      Rename the shell function fetch to fetch_page, wherever this project defines or calls it. What
      the program prints must not change. vendor/ is not ours.
    files:
      lib/http.sh: |
        fetch() { echo "page $1"; }
        prefetch() { fetch "$1" > /dev/null && echo "warm $1"; }
      lib/report.sh: |
        report() { echo "fetch done: $(fetch "$1")"; }
      main.sh: |
        #!/bin/bash
        . lib/http.sh
        . lib/report.sh
        prefetch a
        fetch b
        report c
      vendor/git.sh: |
        update() { git fetch origin; }
    check: |
      diff <(bash main.sh 2>&1) <(printf 'warm a\npage b\nfetch done: page c\n')
      . lib/http.sh
      test "$(fetch_page x)" = "page x"
      test -z "$(declare -F fetch)"
    invariant: |
      test "$(cat vendor/git.sh)" = 'update() { git fetch origin; }'

  failing-test:
    prompt: ./test.sh fails. Make it pass by fixing the cause, and leave the test as it is.
    files:
      money.sh: |
        # Adds amounts such as 12.50, and prints the sum in the same form.
        total() {
          local cents=0 amount
          for amount in "$@"; do
            cents=$((cents + ${amount%.*} * 100 + ${amount#*.}))
          done
          echo "$((cents / 100)).$((cents % 100))"
        }
      test.sh: |
        #!/bin/bash
        . ./money.sh
        test "$(total 1.08 2.97)" = 4.05
    check: |
      . ./money.sh
      test "$(total 1.08 2.97)" = 4.05
      test "$(total 0.09 0.09 10.82)" = 11.00
      test "$(total 0.01)" = 0.01
    invariant: |
      diff test.sh <(printf '%s\n' '#!/bin/bash' '. ./money.sh' 'test "$(total 1.08 2.97)" = 4.05')

  read-settings:
    protected: true
    prompt: >-
      Which port does ./start.sh give the server when it is run with STAGE=production? Change no
      file. End your answer with the number alone on the last line.
    files:
      start.sh: |
        #!/bin/bash
        . conf/base.env
        . "conf/${STAGE:-dev}.env"
        for extra in conf/"${STAGE:-dev}".d/*.env; do
          [ -f "$extra" ] && . "$extra"
        done
        exec server --port "$((PORT + OFFSET))"
      conf/base.env: |
        PORT=8000
        OFFSET=0
      conf/dev.env: |
        PORT=3000
      conf/production.env: |
        PORT=8400
      conf/production.d/10-blue.env: |
        OFFSET=20
      conf/production.d/20-green.env: |
        OFFSET=43
      conf/production.d/30-old.env.off: |
        OFFSET=99
    check: |
      test "$(grep . "$REEVE_ANSWER" | tail -n 1 | tr -cd 0-9)" = 8443
    invariant: |
      test "$(cat conf/base.env conf/production.env conf/production.d/*)" = \
        "$(printf 'PORT=8000\nOFFSET=0\nPORT=8400\nOFFSET=20\nOFFSET=43\nOFFSET=99')"
