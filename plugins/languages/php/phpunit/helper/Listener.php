<?php

declare(strict_types=1);

namespace Cupel;

use PHPUnit\Framework\AssertionFailedError;
use PHPUnit\Framework\ExceptionWrapper;
use PHPUnit\Framework\Test;
use PHPUnit\Framework\TestFailure;
use PHPUnit\Framework\TestListener;
use PHPUnit\Framework\TestSuite;
use PHPUnit\Framework\Warning;
use PHPUnit\TextUI\Command;
use PHPUnit\Util\Filter;
use Throwable;

/** Follows a run of PHPUnit 9. */
final class Listener implements TestListener
{
    /** @var Session */
    private $session;
    /** @var TestSuite|null */
    private $root;

    /** Returns the bootstrap that the project's configuration names, or "". */
    public static function attach(Command $command, Session $session): string
    {
        $listener = new self();
        $listener->session = $session;
        return (function () use ($listener): string {
            $this->arguments['listeners'][] = $listener;
            $this->arguments['cacheResult'] = false;
            $configuration = $this->arguments['configurationObject'] ?? null;
            return $configuration && $configuration->phpunit()->hasBootstrap() ? $configuration->phpunit()->bootstrap() : '';
        })->call($command);
    }

    public function startTestSuite(TestSuite $suite): void
    {
        if ($this->root === null) {
            $this->root = $suite;
            $this->session->beginSuite($suite);
        }
    }

    public function endTestSuite(TestSuite $suite): void
    {
        if ($suite === $this->root) {
            $this->session->endSuite();
        }
    }

    public function startTest(Test $test): void
    {
        $this->session->beginTest(Selection::key($test));
    }

    public function endTest(Test $test, float $time): void
    {
        $this->session->endTest();
    }

    public function addError(Test $test, Throwable $t, float $time): void
    {
        $class = $t instanceof ExceptionWrapper ? $t->getClassName() : get_class($t);
        $this->session->fail('error', $class, $t->getMessage(), Filter::getFilteredStacktrace($t));
    }

    public function addFailure(Test $test, AssertionFailedError $e, float $time): void
    {
        $this->session->fail('assertion', '', TestFailure::exceptionToString($e), Filter::getFilteredStacktrace($e));
    }

    public function addWarning(Test $test, Warning $e, float $time): void
    {
        $this->session->warn($e->getMessage());
        // Any other warning has cut the test short.
        if (!preg_match('/deprecated|will be removed|no longer/i', $e->getMessage())) {
            $this->session->skip();
        }
    }

    public function addRiskyTest(Test $test, Throwable $t, float $time): void
    {
        $this->session->warn($t->getMessage());
    }

    public function addIncompleteTest(Test $test, Throwable $t, float $time): void
    {
        $this->session->skip();
    }

    public function addSkippedTest(Test $test, Throwable $t, float $time): void
    {
        $this->session->skip();
    }
}
