import{lb as i,mb as r}from"./shared-18.js";function n(o,t,e){return r`<button type="button" class="switch" role="switch" aria-label=${o}
    aria-checked=${t} ?disabled=${!e} @click=${()=>e?.(!t)}></button>`}var s=i`
  .switch, .switch:hover { position: relative; width: 52px; padding: 0; background: none; }
  .switch::before, .switch::after { content: ""; position: absolute; transition: all 0.15s; }
  .switch::before { inset: 6px 4px; border-radius: 12px; background: var(--disabled-text-color); }
  .switch::after {
    top: 9px; inset-inline-start: 7px; width: 18px; height: 18px; border-radius: 50%; background: #fff;
  }
  .switch[aria-checked="true"]::before { background: var(--primary-color); }
  .switch[aria-checked="true"]::after { inset-inline-start: 27px; }
`;export{n as a,s as b};
