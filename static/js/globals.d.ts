/** These are the parts of htmx that our scripts use. django-htmx loads it as a global. */
declare const htmx: {
  ajax(verb: string, path: string, options: object): Promise<void>;
  process(element: Element): void;
  trigger(element: Element, event: string): void;
};
