// A git.exe for Wine that runs the machine's own Git, since Debian has no build of Git for Windows.
// Like that build, it takes `Z:\a\b` and answers with `Z:/a/b`. Wine's drive Z: is the root folder.
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { MAX_WORDS = 4096 };

// A Linux program cannot use Wine's pipes, so each stream goes through a file.
static char SCRIPT[] = "exec <\"$1\" >\"$2\" 2>\"$3\" && cd \"$4\" && output=$2 && shift 4 && env \"$@\" || exit\n"
                       "case \" $* \" in *' rev-parse '*) sed -i 's|^/|Z:/|' \"$output\" ;; esac";

// `text` in UTF-8. If it is a path on Z:, or a variable that is set to one, the path is given as Linux writes it.
static char *for_linux(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);

    char *assigned = strstr(bytes, "=Z:");
    char *path = assigned && _strnicmp(bytes, "Z:", 2) != 0 ? assigned + 1 : bytes;
    if (_strnicmp(path, "Z:", 2) == 0) {
        memmove(path, path + 2, strlen(path + 2) + 1);
        for (char *separator = path; (separator = strchr(separator, '\\'));) {
            *separator = '/';
        }
    }
    return bytes;
}

static void copy(FILE *from, FILE *to) {
    char buffer[1 << 16];
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, from)) > 0;) {
        fwrite(buffer, 1, count, to);
    }
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **arguments, wchar_t **environment) {
    char *words[MAX_WORDS] = {"/bin/sh", "-c", SCRIPT, "git.exe"};
    int length = 4;

    wchar_t temporary[MAX_PATH], streams[3][MAX_PATH];
    GetTempPathW(MAX_PATH, temporary);
    for (int i = 0; i < 3; i++) {
        GetTempFileNameW(temporary, L"git", 0, streams[i]);
        words[length++] = for_linux(streams[i]);
    }
    words[length++] = for_linux(_wgetcwd(NULL, 0));
    for (wchar_t **variable = environment; *variable; variable++) {
        if (wcsncmp(*variable, L"GIT_", 4) == 0) {
            words[length++] = for_linux(*variable);
        }
    }
    words[length++] = "git";
    if (length + count > MAX_WORDS) {
        fputs("fatal: too many arguments\n", stderr);
        return 128;
    }
    for (int i = 1; i < count; i++) {
        words[length++] = for_linux(arguments[i]);
    }

    typedef LONG(WINAPI * Spawn)(char **words, int waits);
    Spawn spawn = (Spawn)(void *)GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp");
    copy(stdin, _wfopen(streams[0], L"wb"));
    int status = spawn(words, TRUE);
    copy(_wfopen(streams[1], L"rb"), stdout);
    copy(_wfopen(streams[2], L"rb"), stderr);
    for (int i = 0; i < 3; i++) {
        DeleteFileW(streams[i]);
    }
    return status;
}
