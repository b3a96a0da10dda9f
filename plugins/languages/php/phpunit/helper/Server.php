<?php

declare(strict_types=1);

namespace Cupel;

use PHPUnit\Util\ExcludeList;

/** Forks for each line on descriptor 3, and answers on descriptor 4, in the protocol of package worker. */
final class Server
{
    /** What most trials load, though the run without a mutant does not. */
    private const ON_FAILURE = [
        'PHPUnit\Framework\ExpectationFailedException',
        'PHPUnit\Util\Filter',
        'SebastianBergmann\Comparator\ComparisonFailure',
        'SebastianBergmann\Diff\Differ',
        'SebastianBergmann\Exporter\Exporter',
    ];

    /** @var list<string> */
    private $outside;
    /** @var list<string> */
    private $preload;
    /** @var int|false */
    private $fork = false;
    /** @var int|null The page faults of the child processes that ended before the bootstrap. */
    private $childWork;

    /** @param list<string> $preload PHPUnit's own classes, which each fork would otherwise compile. */
    public function __construct(array $preload)
    {
        $this->preload = $preload;
        $this->outside = self::outside();
        $this->childWork = getrusage(1)['ru_minflt'] ?? null;
    }

    /** Returns only in a fork. */
    public function serve(): void
    {
        $requests = fopen('php://fd/3', 'r');
        $replies = fopen('php://fd/4', 'w');
        if (!function_exists('pcntl_fork') || !function_exists('pcntl_waitpid') || !function_exists('posix_kill')) {
            exit("Forks need PHP's pcntl and posix extensions.\n");
        }
        if (!$requests || !$replies || array_diff(self::outside(), $this->outside)) {
            exit(0);
        }
        array_map('class_exists', array_merge($this->preload, self::ON_FAILURE));
        if (class_exists(ExcludeList::class)) {
            // To filter a failure's stack, PHPUnit first loads a class of each of its dependencies.
            (new ExcludeList())->getExcludedDirectories();
        }
        gc_collect_cycles();
        // The first line only asks whether the server is ready.
        fgets($requests);
        fwrite($replies, self::reply(['files' => get_included_files()]));

        $handler = pcntl_signal_get_handler(SIGTERM);
        pcntl_signal(SIGTERM, SIG_IGN);
        while (fgets($requests) !== false && ($fork = pcntl_fork()) >= 0) {
            if ($fork === 0) {
                $this->fork = getmypid();
                pcntl_signal(SIGTERM, $handler);
                fclose($requests);
                fclose($replies);
                return;
            }
            pcntl_waitpid($fork, $status);
            if (posix_getpgrp() === getmypid()) {
                // Ends what the tests left running.
                posix_kill(0, SIGTERM);
            }
            fwrite($replies, self::reply(['exit' => pcntl_wifexited($status) ? pcntl_wexitstatus($status) : -1]));
        }
        exit(0);
    }

    /** @param array<string, mixed> $fields */
    private static function reply(array $fields): string
    {
        return "\0cupel " . json_encode($fields, JSON_INVALID_UTF8_SUBSTITUTE) . "\n";
    }

    /** Reports whether this process is known to have run no other. */
    public function startedNothing(): bool
    {
        $now = getrusage(1)['ru_minflt'] ?? null;
        return $now !== null && $now === ($this->isFork() ? 0 : $this->childWork);
    }

    public function isFork(): bool
    {
        return $this->fork === getmypid();
    }

    /** Ends a fork at once, and tells the code with which it would have ended. */
    public function exitAtOnce(int $code): void
    {
        EventLog::write('exitCode', ['code' => $code]);
        posix_kill((int) $this->fork, SIGKILL);
    }

    /**
     * Lists what forks would share: open files and connections, and programs that
     * were started. If the project's start-up adds to these, it must run each time.
     *
     * @return list<string>
     */
    private static function outside(): array
    {
        clearstatcache();
        $things = ['children ' . (getrusage(1)['ru_minflt'] ?? 0)];
        foreach (get_resources() as $resource) {
            if (get_resource_type($resource) === 'process') {
                $things[] = (string) $resource;
            }
        }
        foreach (glob('/dev/fd/*') ?: [] as $descriptor) {
            if (file_exists($descriptor)) {
                $things[] = 'file ' . fileinode($descriptor);
            }
        }
        return $things;
    }
}
