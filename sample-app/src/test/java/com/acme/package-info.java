/**
 * The application of the manual's examples. Its names appear in the log lines that the
 * manual quotes.
 */
package com.acme;
