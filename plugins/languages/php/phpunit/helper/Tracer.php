<?php

declare(strict_types=1);

namespace Cupel;

use DOMDocument;
use PHPUnit\Event;
use PHPUnit\Event\Test;
use PHPUnit\Framework\TestSuite;
use PHPUnit\TextUI\Configuration\Registry;

/** Follows a run of PHPUnit 10 or later. */
final class Tracer implements Event\Tracer\Tracer
{
    /** @var Session */
    private $session;
    /** @var bool */
    private $running = false;

    /** Returns the bootstrap that the project's configuration names, or "". */
    public static function attach(Session $session): string
    {
        $tracer = new self();
        $tracer->session = $session;
        if (method_exists(Event\Facade::class, 'instance')) {
            Event\Facade::instance()->registerTracer($tracer);
        } else {
            Event\Facade::registerTracer($tracer);
        }
        if (!Registry::get()->hasConfigurationFile()) {
            return '';
        }
        // PHPUnit has dropped it for the one on the command line, and its own loader changes from version to version.
        $file = (string) realpath(Registry::get()->configurationFile());
        $document = new DOMDocument();
        $document->loadXML((string) file_get_contents($file));
        $script = trim($document->documentElement->getAttribute('bootstrap'));
        return $script === '' || preg_match('~^([/\\\\]|\w+:)~', $script) ? $script : dirname($file) . '/' . $script;
    }

    public function trace(Event\Event $event): void
    {
        $session = $this->session;
        switch (get_class($event)) {
            case Event\TestRunner\ExecutionStarted::class:
                // No event carries the suite itself, but the runner that sends this one holds it.
                $session->beginSuite(Session::onStack(TestSuite::class));
                $this->running = true;
                break;
            case Event\TestRunner\ExecutionFinished::class:
                $session->endSuite();
                break;
            case Test\PreparationStarted::class:
                $session->beginTest($event->test()->id());
                break;
            case Test\Finished::class:
            case Event\TestSuite\Started::class:
            case Event\TestSuite\Finished::class:
                $session->endTest();
                break;
            case Test\Skipped::class:
            case Test\MarkedIncomplete::class:
                $this->skip([$event->test()]);
                break;
            case Event\TestSuite\Skipped::class:
                $this->skip($event->testSuite()->tests());
                $session->endTest();
                break;
            case Test\Failed::class:
            case Test\Errored::class:
                $session->beginTest($event->test()->id());
                $this->fail($event);
                break;
            case Test\BeforeFirstTestMethodErrored::class:
            case Test\BeforeFirstTestMethodFailed::class:
            case Test\AfterLastTestMethodErrored::class:
            case Test\AfterLastTestMethodFailed::class:
                $session->endTest();
                $this->fail($event);
                break;
            case Test\PhpunitErrorTriggered::class:
                $session->fail('error', '', $event->message(), $event->message());
                break;
            case Test\ConsideredRisky::class:
            case Test\WarningTriggered::class:
            case Test\PhpWarningTriggered::class:
            case Test\NoticeTriggered::class:
            case Test\PhpNoticeTriggered::class:
            case Test\PhpDeprecationTriggered::class:
            case Test\DeprecationTriggered::class:
            case Event\TestRunner\WarningTriggered::class:
                $session->warn($event->message());
        }
    }

    /** @param iterable<Event\Code\Test> $tests */
    private function skip(iterable $tests): void
    {
        foreach ($this->running ? $tests : [] as $test) {
            $this->session->beginTest($test->id());
            $this->session->skip();
        }
    }

    private function fail(Event\Event $event): void
    {
        $error = $event->throwable();
        if (substr(get_class($event), -strlen('Failed')) === 'Failed') {
            $this->session->fail('assertion', '', $error->description(), $error->stackTrace());
        } else {
            $this->session->fail('error', $error->className(), $error->message(), $error->stackTrace());
        }
    }
}
