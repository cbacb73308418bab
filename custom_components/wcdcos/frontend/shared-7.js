import{f as g}from"./shared-8.js";import{h as d}from"./shared-17.js";import{Cb as f,Fb as l,Jb as v,Tb as w,g as m,mb as s,qb as c,xb as u,zb as p}from"./shared-18.js";function V(t){let r=new v(t,["approvals"],async()=>{let{approvals:e}=await p(t.hass,"approvals.list",{});return r.value?.some(({token:a},o)=>e[o]&&e[o].token!==a)&&u(),e});return r}function x(t,{token:r,question:e}){let a=(n,i)=>p(t.hass,"approvals.answer",{token:r,approve:n,text:i}).then(()=>l(t,n?e?"Answered.":"Approved.":"Declined."),b=>l(t,f(b)));return s`<form class="row wrap" @submit=${n=>{n.preventDefault();let i=new FormData(n.target).get("text");a(!0,e?String(i):void 0)}}
    style="margin-inline-start: auto; justify-content: end; ${e?"flex: 1 1 100%":""}">
    ${e?s`<input name="text" required maxlength="8000" autocomplete="off" placeholder="Your answer" aria-label="Your answer" style="flex: 1 1 200px">`:c}
    <span class="row">
      <button type="button" class="danger" @click=${()=>a(!1)}>Decline</button>
      <button class="primary">${e?"Answer":"Approve"}</button>
    </span>
  </form>`}function F(t,r){let{title:e,message:a,expires_at:o}=r;return s`<div class="item wrap">
    <span style="color: var(--warning-color)">${w(m)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${e&&s`<p><b>${e}</b></p>`}
      <p style="white-space: pre-wrap">${a}</p>
      <p class="muted small">
        ${r.name} · ${g(r.job_id)}${o&&` \xB7 until ${d(t.hass,o)}`}
      </p>
    </div>
    ${x(t,r)}
  </div>`}export{V as a,x as b,F as c};
