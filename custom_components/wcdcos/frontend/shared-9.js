import{a as f,b as B,c as D}from"./shared-10.js";import{j as x,k as A,l as V}from"./shared-11.js";import{a as _,b as k}from"./shared-12.js";import{g as h,j as p}from"./shared-14.js";import{$a as y,Ga as c,Ja as v,Ma as d,Na as g,Qa as w,_a as $,f as u,ua as s,ya as m}from"./shared-15.js";function G(e){return new w(e,["approvals"],async()=>(await c(e.hass,"approvals.list",{})).approvals)}function H(e,t){let{token:l,title:r,message:a,expires_at:i}=t,n=o=>c(e.hass,"approvals.answer",{token:l,approve:o}).then(()=>d(e,o?"Approved.":"Declined."),S=>d(e,v(S)));return s`<div class="item wrap">
    <span style="color: var(--warning-color)">${$(u)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${r&&s`<p><b>${r}</b></p>`}
      <p style="white-space: pre-wrap">${a}</p>
      <p class="muted small">
        ${t.function} · ${_(t.job_id)}${i&&` \xB7 until ${p(e.hass,i)}`}
      </p>
    </div>
    <div class="row" style="margin-inline-start: auto">
      <button class="danger" @click=${()=>n(!1)}>Decline</button>
      <button class="primary" @click=${()=>n(!0)}>Approve</button>
    </div>
  </div>`}function T(e,t,l=m){let{hass:r}=e,a=t.may_change?B(t.state):void 0,[i]=t.waiting_for,n=[t.job_id,t.label&&t.function,t.key,t.attempts>1&&`${t.attempts} attempts`],o=t.started_at&&t.finished_at&&h(r,Date.parse(t.finished_at)-Date.parse(t.started_at));return s`<div class="item">
    ${l}${A(t.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${g("jobs","run",t.job_id)}>${t.label??t.function}</a>
        <span class="muted small">${n.filter(Boolean).join(" \xB7 ")}</span>
      </div>
      <div class="clip muted small">${i?k(r,i):t.error}</div>
      ${t.progress&&!t.finished_at?V(t.progress.done,t.progress.total):m}
    </div>
    <span class="roomy">${x(t.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${p(r,t.finished_at??t.started_at??t.created_at)}<br />${o}
    </div>
    ${a?y(f[a].icon,`${f[a].title} ${t.job_id}`,()=>D(e,a,t.job_id)):s`<span class="round roomy"></span>`}
  </div>`}export{G as a,H as b,T as c};
